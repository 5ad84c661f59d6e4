/* Finding the kernel's own bugs. kernel/onlookers.c calls these. */
#pragma once

#include "kernel/process/process.h"

#define CALLERS_KEPT 8

/* panic.c */

/* The address of the program's latest page fault, so that a panic can say what led to it. */
extern vaddr_t latest_fault_address;

/* Fills ADDRESSES with up to COUNT return addresses, from the stack frame at EBP outward. Unused
 * places get 0. */
void find_callers(const uint32_t *ebp, vaddr_t *addresses, size_t count);

/* failing_allocations.c: /proc/self/fail-nth */
void failing_allocations_start(void);
void failing_allocations_forget(const struct process *process);
bool allocation_should_fail(void);

/* The rest is used only in the checking kernel. */

/* user_pointers.c: makes the CPU refuse the kernel's own access to a program's pages. */
void user_pointers_forbid(void);
void user_pointers_forbid_again(void);

/* leaks.c */
void leaks_start(void);
void leaks_note_allocation(paddr_t frame, bool is_for_kmalloc, const uint32_t *ebp);

/* Panics if a frame's count of users disagrees with what really refers to it. */
void leaks_check(void);
