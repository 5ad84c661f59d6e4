/* The time limit of `cutaway grade`. QEMU then makes each instruction last one nanosecond, so the
 * kernel's clock does not depend on how busy the host is, unless the kernel waits for the host. */
#pragma once

#include "kernel/devices/clock.h"

extern nanoseconds_t time_limit; /* since boot, or NEVER */

/* Ends the first process once the time is over. The timer's interrupt calls it. */
void time_limit_tick(void);

/* These stand around each wait for the host. If there is a limit, the clock stands still. */
void time_limit_pause(void);
void time_limit_resume(void);
