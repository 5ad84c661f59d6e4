/* Times as programs pass them. Each function gives 0 or a negated errno. */
#pragma once

#include "kernel/devices/clock.h"
#include "mm/layout.h"

/* Pairs of seconds and a fraction: nanoseconds in 32 or 64 bits, or microseconds in 32. */
enum time_format {
    TIMESPEC_32,
    TIMESPEC_64,
    TIMEVAL
};

int time_from_user(nanoseconds_t *time, vaddr_t address, enum time_format format);
int time_to_user(vaddr_t address, nanoseconds_t time, enum time_format format);

/* When the timeout at ADDRESS will end, counted from now; NEVER for a null pointer. */
int deadline_from_user(nanoseconds_t *deadline, vaddr_t address, enum time_format format);

static inline nanoseconds_t time_until(nanoseconds_t deadline)
{
    nanoseconds_t now = clock_now();
    return deadline > now ? deadline - now : 0;
}
