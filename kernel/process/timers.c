/* What the passing of time does to processes. */
#include <linux/time.h>

#include "kernel/process/process.h"

static void check_timer(struct process *process, int which, int number, nanoseconds_t now)
{
    struct interval_timer *timer = &process->timers[which];
    if (!timer->expiry || now < timer->expiry)
        return;
    timer->expiry = timer->interval ? MAX(timer->expiry + timer->interval, now) : 0;
    signal_send(process, kernel_signal(number));
}

static void check_cpu_limits(struct process *process)
{
    nanoseconds_t used = process_cpu_time(process);
    struct rlimit64 *limit = &process->limits[RLIMIT_CPU];
    check_timer(process, ITIMER_VIRTUAL, SIGVTALRM, used);
    check_timer(process, ITIMER_PROF, SIGPROF, used);
    if (used / SECOND >= limit->rlim_max) {
        signal_send(process, kernel_signal(SIGKILL));
    } else if (used / SECOND >= limit->rlim_cur) {
        signal_send(process, kernel_signal(SIGXCPU));
        limit->rlim_cur++; /* and again each second */
    }
}

void timers_tick(void)
{
    nanoseconds_t now = clock_now();
    for_each_thread (thread)
        if (thread->state == SLEEPING && now >= thread->wake_at)
            thread_wake(thread);
    for_each_process (process)
        check_timer(process, ITIMER_REAL, SIGALRM, now);
    if (current_process)
        check_cpu_limits(current_process);
}
