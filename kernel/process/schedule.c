/* Round-robin scheduling, sleeping and timers. */
#include <linux/time.h>

#include "kernel/cpu/x86.h"
#include "kernel/process/process.h"
#include "mm/frame.h"

void switch_stack(uint32_t *saved_esp, uint32_t next_esp);

bool time_slice_is_over;

static nanoseconds_t running_since = NEVER; /* NEVER while the CPU is idle */

/* An orphan that has ended. It cannot free the stack it stands on, so its successor does. */
static struct process *departed;

nanoseconds_t process_cpu_time(const struct process *process)
{
    bool is_running = process == current && running_since != NEVER;
    return process->usage.cpu_time + (is_running ? clock_now() - running_since : 0);
}

/* The first runnable process after the current one, which itself comes last. */
static struct process *next_runnable(void)
{
    struct process *process = current;
    do {
        process = process_after(&process->link) ?: process_after(&all_processes);
        ASSERT(process);
        if (process->state == RUNNABLE)
            return process;
    } while (process != current);
    return NULL;
}

static void switch_to(struct process *next)
{
    struct process *previous = current;
    fpu_save(&previous->fpu);
    previous->allocation_countdown = allocation_countdown;
    if (previous->state == ZOMBIE && !previous->parent)
        departed = previous;
    current = next;
    switch_stack(&previous->saved_esp, next->saved_esp);
    schedule_arrive();
}

void schedule_arrive(void)
{
    fpu_restore(&current->fpu);
    segments_set_tls(&current->tls);
    segments_set_kernel_stack(current->frame + 1);
    space_activate(current->space);
    if (current->space) /* a child of vfork shares it, but has limits of its own */
        process_apply_limits(current, current->space);
    allocation_countdown = current->allocation_countdown;
    if (running_since == NEVER)
        running_since = clock_now();
    if (departed)
        process_free(departed);
    departed = NULL;
}

void yield(void)
{
    nanoseconds_t now = clock_now();
    current->usage.cpu_time += now - running_since;
    running_since = NEVER;

    struct process *next;
    while (!(next = next_runnable())) {
        cpu_wait_for_interrupt();
        now = clock_now();
    }
    running_since = now;
    time_slice_is_over = false;
    if (next != current)
        switch_to(next);
}

bool take_a_break(void)
{
    cpu_take_pending_interrupts();
    if (time_slice_is_over)
        yield();
    return signal_is_waiting(current);
}

static void sleep_once(const void *channel, nanoseconds_t deadline)
{
    current->channel = channel;
    current->wake_at = deadline;
    current->state = SLEEPING;
    yield();
}

int sleep_on(const void *channel, nanoseconds_t deadline)
{
    if (signal_is_waiting(current))
        return -ERESTARTSYS;
    if (deadline != NEVER && clock_now() >= deadline)
        return -ETIMEDOUT;
    sleep_once(channel, deadline);
    return 0;
}

bool sleep_deeply_on(const void *channel)
{
    if (current->signals.pending & SIGNAL_BIT(SIGKILL))
        return false;
    sleep_once(channel, NEVER);
    return true;
}

void wake_all(const void *channel)
{
    for_each_process (process)
        if (process->state == SLEEPING &&
            (process->channel == channel || process->channel == ANY_CHANNEL))
            process->state = RUNNABLE;
}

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

void schedule_tick(void)
{
    nanoseconds_t now = clock_now();
    for_each_process (process) {
        if (process->state == SLEEPING && now >= process->wake_at)
            process->state = RUNNABLE;
        check_timer(process, ITIMER_REAL, SIGALRM, now);
    }
    if (current)
        check_cpu_limits(current);
    time_slice_is_over = true;
}
