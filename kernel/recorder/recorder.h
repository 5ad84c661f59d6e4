/* Records a run for `cutaway trace`. The host names the instructions that it wants to hear of.
 * Whenever the program comes to one, the kernel sends the registers and the pages that have
 * changed, and lets the program go on. kernel/onlookers.c calls these functions. */
#pragma once

#include "kernel/cpu/trap.h"
#include "kernel/host/link.h"

struct process;
struct signal_info;

/* While this is false, none of the others need be called. */
extern bool recorder_is_on;

/* Makes the current process the first recorded one. Before it runs, the host is asked where to
 * stop. */
void recorder_start(void);

/* Says whether the current process is recorded, and the first stop has been made. */
bool recorder_is_recording(void);

/* Takes the host's MESSAGE_POINTS. */
link_handler recorder_receive;

/* True if the trap is one of the recorder's breakpoints. */
bool recorder_claims_trap(struct trap_frame *frame);
void recorder_before_return(struct trap_frame *frame);
void recorder_note_signal(const struct signal_info *info);
void recorder_note_fork(struct process *child);
void recorder_thread_ends(void);

/* Takes the breakpoints out of memory, so that a report reads the program's real instructions. */
void recorder_step_aside(void);

/* The current process has run its last instruction, or has become another program. */
void recorder_program_ends(bool by_exec);
