#include "kernel/explain/threads.h"

#include "mm/kmalloc.h"
#include "mm/peek.h"

#define CLONES_WORDS 28     /* bytes that glibc's clone has put on the new stack already */
#define STARTING_FRAMES 320 /* the most bytes that glibc and libstdc++ put above a thread's own */

static struct thread_origin *origins[THREAD_LIMIT]; /* by slot */
static unsigned created_counts[PROCESS_LIMIT];      /* by slot */

const struct thread_origin *thread_origin(const struct thread *thread)
{
    return origins[thread->slot];
}

unsigned thread_number(const struct thread *thread)
{
    return origins[thread->slot] ? origins[thread->slot]->number : 1;
}

bool threads_are_in_use(void)
{
    return created_counts[current_process->slot] || origins[current_thread->slot];
}

/* A child of fork goes on with the stack of the thread that called fork. */
void threads_note_process(const struct process *process)
{
    const struct thread_origin *parent = process->parent ? origins[current_thread->slot] : NULL;
    struct thread_origin *origin = parent ? kmalloc(sizeof *origin) : NULL;
    if (origin)
        *origin = (struct thread_origin){.number = 1, .stack_top = parent->stack_top};
    origins[process->thread->slot] = origin;
    created_counts[process->slot] = 0;
}

void threads_note_creation(const struct thread *thread)
{
    const struct trap_frame *frame = current_thread->frame;
    const struct region *stack = region_containing(current_process->space, frame->esp);
    struct thread_origin *origin = origins[thread->slot] = kmalloc(sizeof *origin);
    created_counts[current_process->slot]++;
    if (!origin)
        return;
    origin->number = 1 + created_counts[current_process->slot];
    origin->creator = thread_number(current_thread);
    origin->stack_top = MIN(thread->frame->esp + CLONES_WORDS, page_round_up(thread->frame->esp));
    origin->eip = frame->eip;
    origin->esp = frame->esp;
    origin->ebp = frame->ebp;
    origin->stack_size = stack ? MIN(CREATORS_STACK, stack->end - frame->esp) : 0;
    if (!space_peek(current_process->space, origin->stack, frame->esp, origin->stack_size))
        origin->stack_size = 0;
}

void threads_forget_current(void)
{
    kfree(origins[current_thread->slot]);
    origins[current_thread->slot] = NULL;
}

void threads_note_exec(void)
{
    threads_forget_current();
    created_counts[current_process->slot] = 0;
}

struct thread_stack thread_stack(const struct thread *thread)
{
    vaddr_t top = origins[thread->slot] ? origins[thread->slot]->stack_top : 0;
    const struct region *region = region_containing(current_process->space, top - 1);
    if (!region)
        return (struct thread_stack){0};
    const struct region *below = region_previous(region);
    if (below && below->end == region->start && below->protection == PROT_NONE)
        return (struct thread_stack){region->start, top, true};
    return (struct thread_stack){MIN(MAX(region->start, thread->frame->esp), top), top, false};
}

bool threads_begin_above(vaddr_t esp)
{
    for_each_thread_of (thread, current_process)
        if (origins[thread->slot] && origins[thread->slot]->stack_top - esp < STARTING_FRAMES)
            return true;
    return false;
}
