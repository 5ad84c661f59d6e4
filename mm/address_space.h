/* An address space: the regions that a program may use, and the page tables for those of their
 * pages that it has touched. */
#pragma once

#include "mm/page_table.h"
#include "mm/region.h"

/* In bytes. As limits, these are RLIMIT_AS, RLIMIT_DATA and RLIMIT_MEMLOCK. */
struct memory_totals {
    uint32_t total, data, locked;
};

struct address_space {
    pte_t *directory;
    struct tree regions;
    uint32_t region_count;
    unsigned users; /* more than one between a vfork and its exec */

    vaddr_t break_start, program_break; /* the heap's two ends; the break need not be aligned */
    uint32_t file_data_size;            /* the executable's data, which counts with the heap */

    uint32_t resident, most_resident; /* pages with a frame, other than the shared zeros */

    struct memory_totals used, limit;
    uint32_t stack_limit;
    int lock_future; /* the flags of an mlockall that asked for MCL_FUTURE, or 0 */
};

/* An empty space with no limits, or NULL. */
struct address_space *space_create(void);

/* A space with the same contents as ORIGINAL, or NULL. The two share their frames, read-only,
 * until one of them writes. */
struct address_space *space_fork(struct address_space *original);

/* Drops a user of SPACE. The last one frees it, and the CPU must not be using it then. */
void space_release(struct address_space *space);

/* Makes the CPU use SPACE, or with NULL the kernel's gigabyte alone. */
void space_activate(const struct address_space *space);

/* Says whether the limits allow SIZE more bytes of a region like MODEL. */
bool space_may_grow(const struct address_space *space, const struct region *model, uint32_t size);
bool space_may_lock(const struct address_space *space, uint32_t size);

/* The table entry that maps FRAME in REGION. */
pte_t region_page_entry(const struct region *region, paddr_t frame);

/* Brings the table entries of REGION into line with its protection. */
void space_protect_pages(struct address_space *space, const struct region *region);

static inline bool entry_is_resident(pte_t entry)
{
    return entry && pte_frame(entry) != zero_frame;
}

/* Takes away the frames of the pages from START to END. */
void space_release_pages(struct address_space *space, vaddr_t start, vaddr_t end);

/* The number of pages from START to END that have a frame, other than the shared zeros. */
uint32_t space_resident_pages(const struct address_space *space, vaddr_t start, vaddr_t end);

/* Pages FIRST up to END of a backing. */
struct backing_span {
    struct backing *backing;
    uint32_t first, end;
    bool with_private_copies;
};

/* Takes away every page that shows a SPAN which its backing is about to lose. */
void space_forget_span(struct address_space *space, const struct backing_span *span);
