/* The start and end of each thread. This pthread_create stands before the C library's, so it also
 * serves libraries, such as C++'s with its std::thread. */
#include "lib/check/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <threads.h>

#include "lib/check/conventions.h"
#include "lib/check/heap.h"

#define MOST_THREADS 4096
#define ROOM_FOR_STACKS (448u << 20) /* of the addresses between the libraries and ARENA */
#define SHARE_OF_ROOM 16             /* a new stack takes at most this part of what is left */
#define SMALLEST_STACK (128u << 10)
#define DEEPEST_CALLS 512         /* of assembly, in a thread other than the first */
#define UNSEEN_FRAMES (16u << 10) /* small frames are entered without a word to this library */
#define SIGNATURE 0x7C4EC4ED

typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* A static program has the C library's under this name, once anything has asked for its file. */
extern create_function __pthread_create __attribute__((weak));
__attribute__((used)) static const void *const brings_that_file = thrd_create;

static struct thread first_thread = {.state = RUNNING};
struct thread *threads = &first_thread;
unsigned thread_count = 1;

/* It lies in the thread's stack, and so shows later whether that memory has found another use. */
static PER_THREAD uint32_t signature;

static void describe_self(struct thread *self)
{
    self->pointer = pthread_self();
    self->stack = own_stack;
    self->entry_frame = &entry_frame;
    signature = SIGNATURE;
    self->signature = &signature;
    self->state = RUNNING;
}

uint32_t thread_lowest_in_use(const struct thread *thread)
{
    const struct stack *stack = &thread->stack;
    uint32_t frame = (uint32_t)*thread->entry_frame;
    if (!is_within(stack, frame))
        frame = thread == threads ? stack->top : (uint32_t)thread->signature;
    return frame - stack->bottom > UNSEEN_FRAMES ? frame - UNSEEN_FRAMES : stack->bottom;
}

/* A hook may call this, so it leaves errno alone. */
static bool is_mapped(uint32_t address)
{
    int saved = errno;
    unsigned char is_resident;
    bool result = !mincore((void *)(address & -PAGE), PAGE, &is_resident);
    errno = saved;
    return result;
}

bool is_stack_of_ended_thread(uint32_t address)
{
    bool has_ended = false;
    for (const struct thread *each = threads; each < threads + thread_count; each++) {
        if (!is_within(&each->stack, address))
            continue;
        if (each->state == RUNNING)
            return false;
        if (each->state == ENDED && each->stack_size && !has_ended)
            has_ended = !is_mapped(address) ||
                        (is_mapped((uint32_t)each->signature) && *each->signature == SIGNATURE);
    }
    return has_ended;
}

/* Destructors of thread-local values may still run after this, on the same stack. */
static void end_thread(void *record)
{
    struct thread *self = record;
    conventions_start(NULL, 0);
    uint32_t lowest = stack_abandon();
    if (self->stack_size)
        mark(lowest, (uint32_t)__builtin_frame_address(0), DEAD_FRAME);
    HOLD_HEAP();
    self->state = ENDED;
}

static void begin_thread(struct thread *self)
{
    pthread_attr_t attributes;
    void *bottom;
    size_t size;
    if (!pthread_getattr_np(pthread_self(), &attributes)) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
        stack_adopt((uint32_t)bottom, (uint32_t)bottom + size);
    } else {
        own_stack = (struct stack){0}; /* memory is short; its dead frames go unnoticed */
    }
    HOLD_HEAP();
    describe_self(self);
}

static void *run_thread(void *record)
{
    struct thread *self = record;
    struct call calls[DEEPEST_CALLS];
    void *volatile argument = self->argument; /* the search for leaks finds it here */
    void *result;
    begin_thread(self);
    conventions_start(calls, DEEPEST_CALLS);
    pthread_cleanup_push(end_thread, self);
    result = call_aligned(self->function, (uintptr_t)argument);
    pthread_cleanup_pop(true);
    return result;
}

/* Checked frames are larger, but the checker's tables leave fewer addresses for stacks. So the
 * first threads get more than they ask for, and later ones less. */
static size_t stack_size_for(size_t wanted)
{
    size_t left = ROOM_FOR_STACKS;
    for (const struct thread *each = threads; each < threads + thread_count; each++)
        if (each->state == STARTING || each->state == RUNNING)
            left -= each->stack_size < left ? each->stack_size : left;
    size_t share = left / SHARE_OF_ROOM;
    size_t size = wanted < share / STACK_GROWTH ? wanted * STACK_GROWTH : share & -PAGE;
    return size > SMALLEST_STACK ? size : SMALLEST_STACK;
}

static bool is_held_for_fork;

static void before_fork(void)
{
    is_held_for_fork = heap_enter();
}

static void after_fork(void)
{
    heap_leave(&is_held_for_fork);
}

/* The other threads are gone, and the C library will use their stacks again. */
static void after_fork_in_child(void)
{
    for (struct thread *each = threads; each < threads + thread_count; each++) {
        if (each->pointer == pthread_self() && each->state == RUNNING)
            continue;
        if (each->state == RUNNING && each != threads)
            forget_marks(each->stack.bottom, each->stack.top);
        each->state = UNUSED;
    }
    after_fork();
}

static struct thread *new_record(void)
{
    static unsigned last;
    if (threads == &first_thread) {
        struct thread *table = reserve(0, MOST_THREADS * sizeof *table);
        if (!table)
            return NULL;
        table[0] = first_thread;
        threads = table;
    }
    for (unsigned tries = 1; tries < MOST_THREADS; tries++) {
        last = last % (MOST_THREADS - 1) + 1;
        thread_count += last == thread_count;
        if (threads[last].state == UNUSED || threads[last].state == ENDED)
            return &threads[last];
    }
    return NULL;
}

static struct thread *plan_thread(pthread_attr_t *attributes, void *(*function)(void *),
                                  void *argument)
{
    void *bottom;
    size_t size;
    pthread_attr_getstack(attributes, &bottom, &size);
    bool has_own_stack = bottom && (uint32_t)bottom + size;
    pthread_attr_getstacksize(attributes, &size);

    HOLD_HEAP();
    struct thread *thread = new_record();
    if (thread)
        *thread = (struct thread){STARTING, function, argument,
                                  .stack_size = has_own_stack ? 0 : stack_size_for(size)};
    if (thread && !has_own_stack)
        pthread_attr_setstacksize(attributes, thread->stack_size);
    return thread;
}

EXPORTED int pthread_create(pthread_t *id, const pthread_attr_t *wanted, void *(*function)(void *),
                            void *argument)
{
    static create_function *create = __pthread_create;
    if (!create)
        create = dlvsym(RTLD_NEXT, "pthread_create", "GLIBC_2.1");
    pthread_attr_t attributes;
    if (wanted)
        attributes = *wanted;
    else
        pthread_attr_init(&attributes);

    struct thread *thread = plan_thread(&attributes, function, argument);
    int error = thread ? create(id, &attributes, run_thread, thread) : EAGAIN;
    if (thread && error)
        thread->state = UNUSED;
    return error;
}

/* C11's threads differ only in names, since an int and a pointer are returned in the same way. */
WRAPPER(int, thrd_create, thrd_t *id, void *(*function)(void *), void *argument)
{
    unset_clear(id, sizeof *id);
    int error = pthread_create(id, NULL, function, argument);
    return !error ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
}

WRAPPER(void, pthread_exit, void *result)
{
    if (threads[0].pointer == pthread_self())
        threads[0].state = UNUSED; /* main's variables hold nothing from now on */
    pthread_exit(result);
}

static void threads_start(void)
{
    describe_self(&first_thread);
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = threads_start;
