/* The core announces events by calling these functions, and does not know who listens. The
 * listeners, called onlookers, are the crash reports, the debugger, the logs and the checks.
 * kernel/onlookers.c passes each event on to them. When you read the core, skip these calls.
 *
 * An event is about the current thread, unless it names another process. */
#pragma once

#include "lib/base.h"

struct address_space;
struct process;
struct resident;
struct signal_info;
struct thread;
struct trap_frame;

/* Starting and stopping the machine. STATUS is the first process's, in the form that wait gives. */
void event_boot_options_read(void);
void event_memory_ready(void);
void event_first_program_loaded(void);
void event_first_process_ended(void);
void event_machine_stops(int status);

/* Traps from a program. The first gives true if the trap is a debugger's, and not the core's. */
bool event_trap_begins(struct trap_frame *frame);
void event_trap_ends(struct trap_frame *frame);
void event_program_resumes(struct trap_frame *frame);
void event_call_is_missing(const struct trap_frame *frame);

/* Page faults, from the CPU or from a copy by the kernel. OUTCOME is an enum fault_outcome. */
void event_fault_begins(uint32_t address, bool is_write);
void event_copy_faults(const struct address_space *space, uint32_t address, bool is_write);
void event_fault_ends(int outcome);

/* Swapping. The queue holds the pages that could be swapped out. */
void event_page_joins_queue(const struct resident *page);
void event_page_leaves_queue(const struct resident *page);
void event_page_evicted(struct resident *page, bool was_written);
void event_swap_reset(void);

/* The system call named CALL has taken memory away, or has refused to give SIZE bytes. */
void event_memory_unmapped(const char *call, uint32_t start, uint32_t end);
void event_memory_refused(const char *call, uint32_t size, int error);

/* Signals. A debugger may change the number in a taken signal; 0 means that there is none. */
void event_signal_taken(struct signal_info *info);
void event_handler_entered(void);
void event_signal_kills(const struct signal_info *info);

/* The life of a process. CHILD is NULL after a fork that failed, and after vfork. */
void event_process_created(struct process *process);
void event_fork_begins(void);
void event_fork_ends(struct process *child);
void event_program_replaced(void);
void event_program_exits(void);
void event_process_ends(int status);

/* The life of a thread. The first thread begins, and the last one ends, with its process instead.
 */
void event_thread_created(struct thread *thread);
void event_thread_ends(void);
void event_futex_wait_begins(void);
