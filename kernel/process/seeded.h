/* --schedule SEED: the seed alone decides when each thread's turn ends, and who is next.
 *
 * QEMU makes each instruction last one nanosecond. That is not enough, since the kernel's own work
 * depends on the host and on the debugger. So only the programs' instructions count, both for the
 * length of a turn and for the clock. */
#pragma once

#include "kernel/cpu/trap.h"

extern bool schedule_is_seeded;

/* SEED is in decimal. ON_TICK then runs at the end of each turn, instead of by the timer. */
void seeded_start(const char *seed, void (*on_tick)(void));

/* The first thing in each trap from a program, and the last thing before the program goes on. The
 * kernel must always run the same number of instructions outside this pair. */
void seeded_trap_begins(const struct trap_frame *frame);
void seeded_program_resumes(void);

/* A system call takes a fixed time on the clock. */
void seeded_call_ends(void);
