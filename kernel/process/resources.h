/* What a process may use and has used, and its timers. */
#pragma once

#include <linux/resource.h>

#include "kernel/devices/clock.h"
#include "mm/page.h"

#define DESCRIPTOR_LIMIT 1024

struct process;

/* What a process, or all the children that it has waited for, has used. */
struct usage {
    nanoseconds_t cpu_time;
    uint32_t page_faults, major_faults, most_resident; /* a major fault reads the swap disk */
};

struct interval_timer {
    nanoseconds_t expiry, interval; /* an expiry of 0 means that it is not running */
};

/* resources.c */

/* Gives the first process the limits that Linux gives to init. */
void limits_set_defaults(struct process *process);

/* Copies the memory limits of PROCESS into SPACE, which may be NULL. */
void limits_apply(const struct process *process, struct address_space *space);

/* Says whether the current process may have another child or thread: 0, or a negated errno. */
int limits_check_clone(bool is_for_thread);

/* What PROCESS has used up to this moment. */
struct usage process_usage(const struct process *process);
nanoseconds_t process_cpu_time(const struct process *process);

/* Writes a struct rusage to the current program; 0 or -EFAULT. */
int usage_to_user(vaddr_t result, struct usage usage);

/* timers.c: wakes the sleepers whose time has come, and sends the signals of timers that expire. */
void timers_tick(void);

/* out_of_memory.c: ends a process to free frames. False if that is the current one. */
bool out_of_memory(void);
