#include "kernel/process/sleep.h"

#include "kernel/process/process.h"

static void sleep_once(const void *channel, nanoseconds_t deadline)
{
    ASSERT(current_thread->state == RUNNABLE);
    current_thread->channel = channel;
    current_thread->wake_at = deadline;
    current_thread->state = SLEEPING;
    yield();
}

int sleep_on(const void *channel, nanoseconds_t deadline)
{
    if (signal_is_waiting())
        return -ERESTARTSYS;
    if (deadline != NEVER && clock_now() >= deadline)
        return -ETIMEDOUT;
    sleep_once(channel, deadline);
    return 0;
}

bool sleep_unless_killed(const void *channel)
{
    if (current_process->signals.pending & SIGNAL_BIT(SIGKILL))
        return false;
    sleep_once(channel, NEVER);
    return true;
}

void wake_all(const void *channel)
{
    for_each_thread (thread)
        if (thread->state == SLEEPING &&
            (thread->channel == channel || thread->channel == ANY_CHANNEL))
            thread->state = RUNNABLE;
}

void thread_interrupt(struct thread *thread)
{
    thread->signals.is_interrupted = thread->signals.need_attention = true;
    if (thread->state == SLEEPING || thread->state == STOPPED)
        thread->state = RUNNABLE;
}

bool preemption_point(void)
{
    __asm__ volatile("sti; nop; cli" : : : "memory"); /* interrupts are on for one instruction */
    if (time_slice_is_over)
        yield();
    return signal_is_waiting();
}
