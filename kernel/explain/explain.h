/* What explain/ does when the core announces an event. kernel/onlookers.c calls these. */
#pragma once

#include "kernel/devices/frontend.h"
#include "kernel/process/process.h"

/* Says why the signal in INFO is about to end the current process, if that is worth saying. True if
 * the host wants to examine the process. */
bool explain_death(const struct signal_info *info);

/* Tells the host what the first process looks like as it exits. The result means the same. */
bool explain_exit(void);

/* missing_calls.c */
void missing_calls_note(const struct trap_frame *frame);
void missing_calls_report(void);

/* The name of the next one from *NUMBER on, or NULL. *NUMBER is moved past it. */
const char *missing_calls_next(uint32_t *number);

/* syscall_log.c: a line for each system call of the current thread. */
void syscall_log_begin(const struct trap_frame *frame);
void syscall_log_end(const struct trap_frame *frame);

/* fault_log.c: a line for each page fault of the current process. */
void fault_log_begin(vaddr_t address, bool is_write, bool is_by_kernel);
void fault_log_end(enum fault_outcome outcome);

/* swap_log.c */
struct resident;
void swap_log_eviction(struct resident *page, bool was_written);
void swap_log_joining(const struct resident *page);
void swap_log_leaving(const struct resident *page);
void swap_log_reset(void);

/* Starts a line of either log with the pid or tid, unless it is about the very first thread. */
struct sink *trace_line_begin(enum line_kind kind);
