/* Time, in nanoseconds. The CMOS clock gives the date at boot, and the CPU's count of its cycles
 * the time since then. Counting the 8254 timer's ticks would lose time: while interrupts are off,
 * or the host is busy, many ticks arrive as one. */
#pragma once

#include "lib/base.h"

typedef uint64_t nanoseconds_t;

#define MICROSECOND 1000ull
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define NEVER UINT64_MAX

/* Starts the timer, which calls ON_TICK 250 times a second. */
void clock_init(void (*on_tick)(void));

/* Time since boot. It never runs backward. */
nanoseconds_t clock_now(void);

/* The clock stands still from a pause until the matching resume. Such pairs may be nested. */
void clock_pause(void);
void clock_resume(void);

/* From the first call on, the clock shows only what it is set to, and DATE is the time of boot. */
void clock_set(nanoseconds_t date, nanoseconds_t now);

/* Time from 1970 to boot. */
nanoseconds_t clock_boot_date(void);

/* Time from 1970 to now. */
nanoseconds_t clock_date(void);
