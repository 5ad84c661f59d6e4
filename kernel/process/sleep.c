#include "kernel/process/sleep.h"

#include "kernel/devices/interrupts.h"
#include "kernel/process/process.h"

void sleep_once(const void *channel, nanoseconds_t deadline)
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
    if (thread_is_killed())
        return false;
    sleep_once(channel, NEVER);
    return true;
}

void wake_all(const void *channel)
{
    for_each_thread (thread)
        if (thread->state == SLEEPING &&
            (thread->channel == channel || thread->channel == ANY_CHANNEL))
            thread_wake(thread);
}

void thread_interrupt(struct thread *thread)
{
    thread->signals.is_interrupted = thread->signals.need_attention = true;
    process_continue(thread->process);
    thread_wake(thread);
}

bool preemption_point(void)
{
    interrupts_let_in();
    if (time_slice_is_over)
        yield();
    return signal_is_waiting();
}
