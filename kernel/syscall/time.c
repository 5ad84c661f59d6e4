/* Clocks, sleeping and alarms. */
#include "kernel/syscall/time.h"

#include <linux/time.h>

#include "kernel/process/process.h"
#include "kernel/process/user.h"

#define LONGEST_SECONDS UINT32_MAX /* longer times are cut to this, so that sums do not wrap */
#define TIMEVAL_SIZE 8
#define CLOCK_IS_OF_THREAD 4

int time_from_user(nanoseconds_t *time, vaddr_t address, enum time_format format)
{
    int32_t words[4];
    bool wide = format == TIMESPEC_64;
    if (copy_from_user(words, address, wide ? 16 : 8))
        return -EFAULT;
    int64_t seconds = wide ? (int64_t)((uint64_t)words[1] << 32 | (uint32_t)words[0]) : words[0];
    nanoseconds_t fraction = (uint32_t)words[wide ? 2 : 1] * (format == TIMEVAL ? MICROSECOND : 1);
    if (seconds < 0 || fraction >= SECOND)
        return -EINVAL;
    *time = MIN(seconds, LONGEST_SECONDS) * SECOND + fraction;
    return 0;
}

int time_to_user(vaddr_t address, nanoseconds_t time, enum time_format format)
{
    uint64_t wide[] = {time / SECOND, time % SECOND};
    uint32_t narrow[] = {wide[0], format == TIMEVAL ? wide[1] / MICROSECOND : wide[1]};
    return format == TIMESPEC_64 ? copy_to_user(address, wide, sizeof wide)
                                 : copy_to_user(address, narrow, sizeof narrow);
}

int deadline_from_user(nanoseconds_t *deadline, vaddr_t address, enum time_format format)
{
    nanoseconds_t timeout = 0;
    int error = address ? time_from_user(&timeout, address, format) : 0;
    *deadline = address ? clock_now() + timeout : NEVER;
    return error;
}

/* A negative CLOCK holds a pid or tid, inverted, above three bits. 0 stands for the caller's. */
static int read_cpu_clock(int clock, nanoseconds_t *time)
{
    int id = ~(clock >> 3);
    const struct thread *thread = id ? thread_find(id) : current_thread;
    const struct process *process = id ? process_find(id) : current_process;
    if ((clock & 3) == 3)
        return -EINVAL;
    if (clock & CLOCK_IS_OF_THREAD && thread && thread->process == current_process)
        *time = thread_cpu_time(thread);
    else if (!(clock & CLOCK_IS_OF_THREAD) && process)
        *time = process_cpu_time(process);
    else
        return -EINVAL;
    return 0;
}

static int read_clock(int clock, nanoseconds_t *time)
{
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        *time = clock_date();
    else if (clock == CLOCK_PROCESS_CPUTIME_ID)
        *time = process_cpu_time(current_process);
    else if (clock == CLOCK_THREAD_CPUTIME_ID)
        *time = thread_cpu_time(current_thread);
    else if (clock < 0)
        return read_cpu_clock(clock, time);
    else if (clock <= CLOCK_BOOTTIME)
        *time = clock_now();
    else
        return -EINVAL;
    return 0;
}

static int tell_time(int clock, vaddr_t result, enum time_format format)
{
    nanoseconds_t time;
    return read_clock(clock, &time) ?: time_to_user(result, time, format);
}

static int tell_resolution(int clock, vaddr_t result, enum time_format format)
{
    nanoseconds_t unused;
    return read_clock(clock, &unused) ?: result ? time_to_user(result, MICROSECOND, format) : 0;
}

long sys_time(vaddr_t result)
{
    uint32_t seconds = clock_date() / SECOND;
    return result && put_user_word(result, seconds) ? -EFAULT : (long)seconds;
}

long sys_gettimeofday(vaddr_t result, vaddr_t zone)
{
    int error = result ? tell_time(CLOCK_REALTIME, result, TIMEVAL) : 0;
    return error || !zone ? error : time_to_user(zone, 0, TIMEVAL); /* two zeros: Greenwich */
}

long sys_clock_gettime(int clock, vaddr_t result)
{
    return tell_time(clock, result, TIMESPEC_32);
}

long sys_clock_gettime64(int clock, vaddr_t result)
{
    return tell_time(clock, result, TIMESPEC_64);
}

long sys_clock_getres(int clock, vaddr_t result)
{
    return tell_resolution(clock, result, TIMESPEC_32);
}

long sys_clock_getres_time64(int clock, vaddr_t result)
{
    return tell_resolution(clock, result, TIMESPEC_64);
}

static int sleep(int clock, int flags, vaddr_t request, vaddr_t remaining, enum time_format format)
{
    nanoseconds_t time, reading;
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME)
        return -EINVAL;
    int error = time_from_user(&time, request, format) ?: read_clock(clock, &reading);
    if (error)
        return error;
    if (flags & TIMER_ABSTIME)
        time -= MIN(time, reading);

    nanoseconds_t deadline = current_thread->interrupted_deadline ?: clock_now() + time;
    while (!(error = sleep_on(NULL, deadline)))
        continue;
    current_thread->interrupted_deadline = error == -ETIMEDOUT ? 0 : deadline;
    if (error == -ETIMEDOUT)
        return 0;
    if (remaining && !(flags & TIMER_ABSTIME))
        time_to_user(remaining, time_until(deadline), format);
    return -ERESTARTNOHAND;
}

long sys_nanosleep(vaddr_t request, vaddr_t remaining)
{
    return sleep(CLOCK_MONOTONIC, 0, request, remaining, TIMESPEC_32);
}

long sys_clock_nanosleep(int clock, int flags, vaddr_t request, vaddr_t remaining)
{
    return sleep(clock, flags, request, remaining, TIMESPEC_32);
}

long sys_clock_nanosleep_time64(int clock, int flags, vaddr_t request, vaddr_t remaining)
{
    return sleep(clock, flags, request, remaining, TIMESPEC_64);
}

static nanoseconds_t timer_now(unsigned which)
{
    return which == ITIMER_REAL ? clock_now() : process_cpu_time(current_process);
}

static nanoseconds_t timer_remaining(unsigned which)
{
    nanoseconds_t expiry = current_process->timers[which].expiry, now = timer_now(which);
    return !expiry ? 0 : expiry > now + MICROSECOND ? expiry - now : MICROSECOND;
}

static void timer_set(unsigned which, nanoseconds_t delay, nanoseconds_t interval)
{
    current_process->timers[which] =
        (struct interval_timer){delay ? timer_now(which) + delay : 0, delay ? interval : 0};
}

long sys_alarm(uint32_t seconds)
{
    nanoseconds_t remaining = timer_remaining(ITIMER_REAL);
    timer_set(ITIMER_REAL, seconds * SECOND, 0);
    return remaining ? MAX(1, (remaining + SECOND / 2) / SECOND) : 0;
}

long sys_getitimer(unsigned which, vaddr_t result)
{
    if (which > ITIMER_PROF)
        return -EINVAL;
    return time_to_user(result, current_process->timers[which].interval, TIMEVAL)
               ?: time_to_user(result + TIMEVAL_SIZE, timer_remaining(which), TIMEVAL);
}

long sys_setitimer(unsigned which, vaddr_t new, vaddr_t old)
{
    nanoseconds_t interval = 0, delay = 0;
    int error = which > ITIMER_PROF ? -EINVAL : 0;
    if (!error && new)
        error = time_from_user(&interval, new, TIMEVAL)
                    ?: time_from_user(&delay, new + TIMEVAL_SIZE, TIMEVAL);
    if (!error && old)
        error = sys_getitimer(which, old);
    if (!error)
        timer_set(which, delay, interval);
    return error;
}
