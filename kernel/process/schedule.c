/* Round-robin scheduling: the runnable threads wait in a queue, and take turns. */
#include "kernel/cpu/x86.h"
#include "kernel/process/process.h"

void switch_stack(uint32_t *saved_esp, uint32_t next_esp); /* kernel/cpu/switch.asm */

static struct thread boot_thread; /* stands for kernel_main, and is in no list */

struct list run_queue = {&run_queue, &run_queue};
struct thread *current_thread = &boot_thread;
struct process *current_process;
bool time_slice_is_over;

static nanoseconds_t running_since = NEVER; /* NEVER while no thread is having its turn */

/* A thread cannot free the stack that it runs on, so the next thread does that. */
static struct thread *ended_thread;

nanoseconds_t thread_cpu_time(const struct thread *thread)
{
    bool is_running = thread == current_thread && running_since != NEVER;
    return thread->cpu_time + (is_running ? clock_now() - running_since : 0);
}

void thread_wake(struct thread *thread)
{
    if (thread->state != RUNNABLE)
        list_append(&run_queue, &thread->turn);
    thread->state = RUNNABLE;
}

/* A context switch. It returns much later, when some thread switches back to this one. */
static void switch_to(struct thread *next)
{
    struct thread *previous = current_thread;
    ASSERT(next != previous && next->state == RUNNABLE);
    fpu_save(&previous->fpu);
    ended_thread = previous->state == ENDED ? previous : NULL;
    current_thread = next;
    current_process = next->process;
    switch_stack(&previous->saved_esp, next->saved_esp);
    schedule_arrive();
}

void schedule_arrive(void)
{
    fpu_restore(&current_thread->fpu);
    segments_set_tls(&current_thread->tls);
    task_state.esp0 = (uint32_t)(current_thread->frame + 1); /* where its next trap will land */
    /* Threads of one process use the same page tables, so the TLB can keep its entries. */
    const struct address_space *space = current_process->space;
    if (!space || READ_REGISTER(cr3) != kernel_to_physical(space->directory))
        space_activate(space);
    limits_apply(current_process, current_process->space); /* vfork shares a space, not limits */
    if (ended_thread)
        thread_free(ended_thread);
    running_since = clock_now();
}

void yield(void)
{
    current_thread->cpu_time = thread_cpu_time(current_thread);
    running_since = NEVER;

    if (current_thread->state == RUNNABLE)
        list_append(&run_queue, &current_thread->turn);
    while (list_is_empty(&run_queue))
        cpu_wait_for_interrupt(); /* only an interrupt can wake a thread now */

    struct thread *next = CONTAINER_OF(run_queue.next, struct thread, turn);
    list_remove(&next->turn);
    time_slice_is_over = false;
    if (next == current_thread)
        running_since = clock_now();
    else
        switch_to(next);
}

void schedule_start(struct thread *first)
{
    first->state = RUNNABLE;
    switch_to(first);
    panic("the boot code was resumed");
}
