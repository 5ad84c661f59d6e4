/* RAM and an MMU for mm/ to run on. The MMU caches translations as a CPU does, so an entry that
 * is changed without mmu_forget_page gives a wrong answer here too. */
#pragma once

#include "mm/page.h"

/* When this is set to N, the N-th allocation from now, of a frame or an object, fails. */
extern uint32_t allocation_countdown;

void machine_init(uint32_t ram_size);

/* Adds a swap disk of this many PAGES. */
void machine_start_swapping(uint32_t pages);

/* Reads or writes *WORD as a program would, page fault included. SPACE must be active. */
enum fault_outcome machine_access(struct address_space *space, vaddr_t address, enum access access,
                                  uint32_t *word);
