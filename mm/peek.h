/* Looking at an address space from outside, as /proc, a crash report and a debugger do. Looking
 * changes nothing: an untouched page stays untouched, and a page on the swap disk stays there. */
#pragma once

#include "mm/page.h"

/* The frame that holds what a read of ADDRESS would find, or NO_FRAME. For a page on the swap
 * disk it is a copy, which lasts until the next call. */
paddr_t space_frame_seen_at(const struct address_space *space, vaddr_t address);

/* Reads whatever the protection. False if some byte is not mapped. */
bool space_peek(const struct address_space *space, void *to, vaddr_t from, size_t size);

/* The number of pages from START to END that have a frame, other than the frame of zeros. */
uint32_t space_count_resident(const struct address_space *space, vaddr_t start, vaddr_t end);

/* The CPU ignores these two bits of a table entry. The recorder of `cutaway trace` marks the pages
 * that it has seen, and clears their dirty bits to notice the next write. */
#define PTE_RECORDED 0x200u
#define PTE_WAS_DIRTY 0x400u

/* ENTRY as it would be without the recorder. */
pte_t pte_without_marks(pte_t entry);

struct page_walk {
    paddr_t directory;
    pte_t directory_entry, table_entry;
};

/* What the CPU would read on its way to translate ADDRESS. */
struct page_walk page_walk(const struct address_space *space, vaddr_t address);

/* The frame that REGION's backing has for the page at ADDRESS, or NO_FRAME. */
paddr_t region_backing_frame(const struct region *region, vaddr_t address);

/* The highest region, or NULL. */
struct region *region_last(const struct address_space *space);

/* PROTECTION as /proc shows it, such as "rw-". */
const char *protection_letters(int protection);
