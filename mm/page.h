/* The pages of a program. Swapping aside, only these functions change a program's table entries.
 * They keep the TLB and the count of resident pages right. A page is named by its first address. */
#pragma once

#include "mm/address_space.h"

/* One frame of zeros. It stands in, read-only, for every page of zeros that has only been read. */
extern paddr_t zero_frame;

/* The table entry of PAGE, or 0 if it has no table. pte_state and pte_frame take it apart. */
static inline pte_t page_lookup(const struct address_space *space, vaddr_t page)
{
    const pte_t *entry = page_entry(space->directory, page);
    return entry ? *entry : 0;
}

/* Gives PAGE the FRAME, with a PROTECTION such as PROT_READ, and releases any frame that it had.
 * This uses up the caller's hold on FRAME, even if it fails. It fails only if it needs a new table
 * and memory is short, and so never for a page that has been touched. */
bool page_map(struct address_space *space, vaddr_t page, paddr_t frame, int protection);

/* Changes the protection of a PAGE that has a frame. */
void page_protect(struct address_space *space, vaddr_t page, int protection);

/* Makes the pages from START to END untouched again, and releases their frames. */
void page_unmap_range(struct address_space *space, vaddr_t start, vaddr_t end);

/* The first page from PAGE up to END that has a frame, or else END. */
static inline vaddr_t page_next_with_frame(const struct address_space *space, vaddr_t page,
                                           vaddr_t end)
{
    while (page < end) { /* a table at a time, so that a missing table skips 4 MB */
        vaddr_t table_end = MIN(end, page - page % TABLE_SPAN + TABLE_SPAN);
        const pte_t *entry = page_entry(space->directory, page);
        for (; entry && page < table_end; entry++, page += PAGE_SIZE)
            if (pte_has_frame(*entry))
                return page;
        page = table_end;
    }
    return end;
}

#define for_each_page_with_frame(page, space, start, end)                        \
    for (vaddr_t page = page_next_with_frame(space, start, end); (page) < (end); \
         (page) = page_next_with_frame(space, (page) + PAGE_SIZE, end))
