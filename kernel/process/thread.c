#include "kernel/process/thread.h"

#include "kernel/process/family.h"
#include "mm/kheap.h"
#include "mm/kmalloc.h"

/* The top of a new thread's kernel stack. It looks as if the thread had called switch_stack. That
 * function pops four registers and "returns" into thread_begin, which "returns" into trap_return,
 * which finds a trap frame next. */
struct first_switch {
    uint32_t edi, esi, ebx, ebp;
    void (*begin)(void);
    void (*then)(void);
    struct trap_frame frame;
};

/* The first code that every thread runs. */
static void thread_begin(void)
{
    schedule_arrive();
    if (current_thread->start)
        current_thread->start();
    trap_finish(current_thread->frame);
}

struct thread *thread_create(struct process *process)
{
    struct thread *thread = kmalloc(sizeof *thread);
    char *stack = thread ? kheap_alloc_pages(KERNEL_STACK_PAGES) : NULL;
    if (!stack) {
        kfree(thread);
        return NULL;
    }
    struct first_switch *top = (struct first_switch *)(stack + KERNEL_STACK_PAGES * PAGE_SIZE) - 1;
    *top = (struct first_switch){.begin = thread_begin, .then = trap_return};
    *thread = (struct thread){
        .process = process,
        .state = SLEEPING,
        .kernel_stack = stack,
        .frame = &top->frame,
        .saved_esp = (uint32_t)top,
    };
    thread_register(thread);
    return thread;
}

void thread_free(struct thread *thread)
{
    ASSERT(thread != current_thread);
    thread_unregister(thread);
    kheap_free_pages(thread->kernel_stack);
    kfree(thread);
}
