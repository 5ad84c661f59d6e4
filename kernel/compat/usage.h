/* Resources: how much a process may use, and has used. */
#pragma once

#include "kernel/devices/clock.h"
#include "mm/layout.h"

/* Writes a struct rusage; 0 or -EFAULT. */
int usage_to_user(vaddr_t result, nanoseconds_t cpu_time, uint32_t page_faults);
