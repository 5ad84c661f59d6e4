/* A stub for GDB's remote protocol that debugs one process, as gdbserver does. While that process
 * is stopped, no other runs. The rest of the kernel calls these hooks; each acts only if the
 * current process is the debugged one. */
#pragma once

#include "kernel/cpu/trap.h"

extern bool gdb_is_attached;

/* Makes the current process the debugged one, stopped before its next instruction. */
void gdb_attach(void);

/* Bytes from GDB, in an interrupt. */
void gdb_receive(const char *bytes, size_t size);

/* True if the exception in FRAME is GDB's own doing: a breakpoint, watchpoint or step. */
bool gdb_claims_exception(struct trap_frame *frame);
void gdb_after_trap(struct trap_frame *frame);
void gdb_before_return(struct trap_frame *frame);
void gdb_step_is_done(void);

/* Stops for SIGNAL, and returns the one to deliver instead, or 0. */
int gdb_report_signal(int signal);
void gdb_report_exit(int status);

void gdb_before_fork(void);
void gdb_after_fork(void);
void gdb_after_exec(void);

/* Lets GDB look at the current process, which is ending, until gdb_end_examination. */
void gdb_examine(int signal);
void gdb_end_examination(void);
