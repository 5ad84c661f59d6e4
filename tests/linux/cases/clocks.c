/* Clocks, sleeps and timers. The machine counts instructions, so a busy host changes nothing. */
#include "tests/linux/case.h"

#include <sys/time.h>
#include <sys/times.h>

#define MILLISECOND 1000000LL

static volatile int last_signal, signal_count;

static void note(int number, siginfo_t *info, void *context)
{
    (void)info, (void)context;
    last_signal = number;
    signal_count++;
}

static long tenths_since(long long start)
{
    return (nanoseconds(CLOCK_MONOTONIC) - start) / (100 * MILLISECOND);
}

CASE(which_clocks_exist)
{
    struct timespec value;
    clockid_t own;
    for (clockid_t clock = 0; clock < 8; clock++)
        CHECK(clock_gettime(clock, &value) == 0 && clock_getres(clock, &value) == 0);
    FAILS(EINVAL, clock_gettime(99, &value));
    FAILS(EINVAL, clock_getres(99, &value));
    FAILS(EFAULT, syscall(SYS_clock_gettime64, 0, NULL));
    SHOW(clock_getres(CLOCK_REALTIME, NULL));
    SHOW(clock_getcpuclockid(0, &own) ?: clock_gettime(own, &value));
}

CASE(calendar)
{
    struct timeval now;
    time_t seconds = time(NULL);
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec - seconds <= 1 && seconds > 1700000000);
    CHECK(syscall(SYS_time, NULL) - seconds <= 1);
    CHECK(syscall(SYS_gettimeofday, &now, NULL) == 0 && now.tv_sec - seconds <= 1);
}

CASE(time_never_runs_backward)
{
    long long start = nanoseconds(CLOCK_MONOTONIC), last = start, now;
    while ((now = nanoseconds(CLOCK_MONOTONIC)) < start + 30 * MILLISECOND) {
        CHECK(now > last);
        last = now;
    }
}

CASE(sleeps)
{
    long long start = nanoseconds(CLOCK_MONOTONIC), used = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    SHOW(usleep(300000), tenths_since(start));
    struct timespec until = {(start + 700 * MILLISECOND) / 1000000000,
                             (start + 700 * MILLISECOND) % 1000000000};
    SHOW(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL), tenths_since(start));
    SHOW(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL), tenths_since(start));
    CHECK(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - used < 20 * MILLISECOND);
    FAILS(EINVAL, nanosleep(&(struct timespec){0, 1000000000}, NULL));
    FAILS(EINVAL, nanosleep(&(struct timespec){-1, 0}, NULL));
    FAILS(EFAULT, syscall(SYS_nanosleep, NULL, NULL));
    SHOW(clock_nanosleep(99, 0, &until, NULL));
    SHOW(nanosleep(&(struct timespec){0, 0}, NULL));
}

CASE(interrupted_sleep_tells_what_is_left)
{
    struct timespec left;
    handle(SIGALRM, note, SA_RESTART);
    ualarm(250000, 0);
    FAILS(EINTR, nanosleep(&(struct timespec){2, 0}, &left));
    say("%ld.%ld", left.tv_sec, left.tv_nsec / 100000000);
    ualarm(250000, 0);
    FAILS(EINTR, nanosleep(&(struct timespec){INT_MAX, 0}, &left));
    SHOW(left.tv_sec);
    ualarm(250000, 0);
    FAILS(EINTR, syscall(SYS_clock_nanosleep_time64, 1, 0, (int64_t[]){INT64_MAX, 0}, NULL));
}

CASE(alarms)
{
    long long start = nanoseconds(CLOCK_MONOTONIC);
    SHOW(alarm(10));
    SHOW(alarm(5));
    SHOW(usleep(4800000), alarm(0));
    IN_CHILD(alarm(1), pause());
    SHOW(tenths_since(start));
    SHOW(alarm(1000000), alarm(0));
}

CASE(interval_timers)
{
    struct itimerval timer = {{0, 100000}, {0, 200000}}, old;
    long long start = nanoseconds(CLOCK_MONOTONIC);
    handle(SIGALRM, note, 0);
    CHECK(setitimer(ITIMER_REAL, &timer, NULL) == 0);
    while (signal_count < 5)
        pause();
    SHOW(tenths_since(start));
    CHECK(getitimer(ITIMER_REAL, &old) == 0 && old.it_value.tv_usec <= 100000);
    SHOW(setitimer(ITIMER_REAL, &(struct itimerval){0}, &old), old.it_interval.tv_usec);
    FAILS(EINVAL, setitimer(3, &timer, NULL));
    FAILS(EINVAL, getitimer(-1, &timer));
    FAILS(EINVAL, setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000000}}, NULL));
}

CASE(processor_time)
{
    struct tms spent;
    for (int which = ITIMER_VIRTUAL; which <= ITIMER_PROF; which++) {
        handle(which == ITIMER_PROF ? SIGPROF : SIGVTALRM, note, 0);
        last_signal = 0;
        setitimer(which, &(struct itimerval){.it_value = {0, 50000}}, NULL);
        CHECK(usleep(200000) == 0);
        while (!last_signal)
            continue;
        SHOW(last_signal);
    }
    SHOW(clock() / (CLOCKS_PER_SEC / 10));
    IN_CHILD(while (clock() < CLOCKS_PER_SEC / 8) continue);
    CHECK(times(&spent) != -1);
    SHOW((spent.tms_cutime + spent.tms_cstime) / 10);
}
