/* A stub for GDB's remote protocol that debugs processes, as gdbserver does. While the debugged
 * process is stopped, no other runs. kernel/onlookers.c calls these functions. */
#pragma once

#include "kernel/cpu/trap.h"
#include "kernel/host/link.h"

struct process;
struct signal_info;
struct thread;

extern bool gdb_is_attached;

/* Makes the current process the debugged one, stopped before its next instruction. */
void gdb_attach(void);

/* Returns once no process is being debugged. */
void gdb_wait_for_detach(void);

/* Bytes from GDB, or the end of an examination. */
link_handler gdb_receive;

/* True if the debugged process's trap is GDB's to handle: a breakpoint, a watchpoint, a step, or
 * a system call that it wants to see first. */
bool gdb_claims_trap(struct trap_frame *frame);
void gdb_after_trap(struct trap_frame *frame);
void gdb_before_return(struct trap_frame *frame);
void gdb_step_is_done(void);

/* Stops for a signal. GDB may change its number, to 0 if none is to be delivered. */
void gdb_intercept_signal(struct signal_info *info);
void gdb_report_exit(int status);

void gdb_before_fork(void);
void gdb_after_fork(struct process *child);
void gdb_after_exec(void);
void gdb_after_clone(struct thread *child);
void gdb_thread_ends(void);

/* Lets GDB look at the current process, which is ending, until the host has seen enough. */
void gdb_examine(int signal);
