#include "kernel/host/time_limit.h"

#include "kernel/process/process.h"

nanoseconds_t time_limit = NEVER;

void time_limit_tick(void)
{
    static bool has_passed;
    if (time_limit != NEVER && !has_passed && clock_now() >= time_limit) {
        has_passed = true;
        process_kill(first_process, KILL_FOR_TIMEOUT);
    }
}

void time_limit_pause(void)
{
    if (time_limit != NEVER)
        clock_pause();
}

void time_limit_resume(void)
{
    if (time_limit != NEVER)
        clock_resume();
}
