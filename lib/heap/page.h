/* The page heap spends memory to catch mistakes. Each block has pages of its own, and ends where
 * a page that cannot be touched begins:
 *
 *     | filler . . . . | the program's bytes | filler |   guard page   |
 *     ^ a page boundary                               ^ at most 15 bytes past the block
 *
 * An overrun faults on the guard page, or changes the filler, which free checks. A freed block's
 * pages become untouchable too, and wait in a quarantine before their addresses are used again.
 */
#pragma once

#include "call_stack.h"
#include "heap.h"

#define PAGE_FILLER 0xa5

/* Each live block costs the kernel two regions, of the 65,530 that a process may have. */
#define PAGE_LIVE_LIMIT 30000u

/* The quarantine's oldest block leaves when either limit is passed. */
#define PAGE_QUARANTINE_BLOCKS 30000u
#define PAGE_QUARANTINE_BYTES (512u * 1024 * 1024)

/* In a 32-bit address space. */
#define PAGE_NUMBERS (1u << 20)

enum page_status {
    PAGE_UNUSED,
    PAGE_LIVE,
    PAGE_FREED
};

/* Records lie apart from the blocks, where no overrun reaches. */
struct page_record {
    enum page_status status;
    char *pointer;            /* what the program was given */
    size_t size;              /* what it asked for */
    char *start;              /* of the mapping */
    size_t length;            /* of the mapping, with its guard */
    struct page_record *next; /* in the quarantine, or among the unused */
    struct call_stack allocated_by, freed_by;
};

struct page_tables {
    uint16_t owner[PAGE_NUMBERS]; /* for each page, the index of its record; 0 for none */
    struct page_record record[1 + PAGE_LIVE_LIMIT + PAGE_QUARANTINE_BLOCKS];
};

struct pages {
    struct page_tables *tables;
    size_t records;                      /* the highest index used so far */
    struct page_record *unused;          /* records to use again */
    struct page_record *oldest, *newest; /* the quarantine's two ends */
    size_t quarantined, quarantined_bytes;
    size_t live, live_limit;
    size_t unguarded; /* live blocks past the limit, which the composite heap holds */
    bool has_passed_limit;
};
extern struct pages page_state;

/* Says whether the filler on both sides of a live block is as it was left. */
bool page_filler_is_intact(const struct page_record *record);
