/* All that the rest of paging knows of swapping. A first reading can skip every swap_ call, since
 * none does anything unless the machine has a swap disk. swap.h tells how swapping works. */
#pragma once

#include "mm/page.h"

extern bool swap_is_on;

/* Moves one page to the disk, which frees its frame. False if no page can go. */
bool swap_out_one(void);

/* Makes room for the frame that this ACCESS to PAGE needs, and reads the page back if it is on the
 * disk. False if there is no room. */
bool swap_prepare_page(struct address_space *space, const struct region *region, vaddr_t page,
                       enum access access);

/* These tell swapping that the entry of PAGE was OLD until now, that the pages from START to END
 * are no longer wanted, and that FRAME has lost its last user. */
void swap_note_entry(struct address_space *space, vaddr_t page, pte_t old);
void swap_forget_pages(struct address_space *space, vaddr_t start, vaddr_t end);
void swap_forget_frame(paddr_t frame);
