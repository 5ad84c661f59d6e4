/* Joins mm/swap to the machine: its disk, the boot options, and the faults of processes. */
#pragma once

#include "kernel/cpu/trap.h"
#include "mm/swap/hooks.h"

/* Starts swapping to the ATA disk, if the boot options ask for it. */
void swapping_init(void);

/* For a machine with no disk: sets some RAM aside, and swaps to that. False if RAM is short. */
bool swapping_start_in_ram(void);

/* Each changes a setting. False if TEXT is no policy's name, or no number from 1 up. */
bool swapping_set_policy(const char *text);
bool swapping_set_frames(const char *text);

/* Runs before a page fault at ADDRESS is handled. FRAME has the program's registers. */
void swapping_note_fault(const struct trap_frame *frame, vaddr_t address);
