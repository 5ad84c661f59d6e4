/* The heap of a checked program. Its blocks lie one after another, each behind a header that also
 * guards the end of the block before. A freed block waits long before it is used again. */
#pragma once

#include "lib/check/check.h"

#define SITE_DEPTH 12 /* a C++ container's allocation is this far from the user's line */
#define SITES 4096

enum block_state {
    LIVE,
    FREED,
    FILLER
};

/* What gave the block, and so what must release it. */
enum family {
    ANY, /* a library's own */
    MALLOC,
    NEW,
    NEW_ARRAY,
    FOPEN
};

enum reach {
    LOST,
    LOST_WITH_OTHER, /* only a lost block points to it */
    REACHABLE,
    REACHES
};

struct block {
    uint32_t size, room;       /* what was asked for, and the bytes up to the next header */
    uint16_t allocated, freed; /* indexes of `sites`; 0 if the program's own code made no call */
    uint8_t state, family, reach, unused;
};

/* A chain of calls that has allocated or freed. */
struct site {
    uint32_t returns[SITE_DEPTH];
    const char *function;
    uint32_t blocks[REACHES], bytes[REACHES]; /* that were left at exit */
};

struct checked_heap {
    uint32_t top;
    struct site *sites;
    bool leaks_are_final;
};

extern struct checked_heap checked_heap;

static inline uint32_t contents_of(const struct block *block)
{
    return (uint32_t)(block + 1);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares BLOCK */
#define for_each_block(block)                                                             \
    for (struct block *block = (struct block *)ARENA; (uint32_t)block < checked_heap.top; \
         block = (struct block *)(contents_of(block) + block->room))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Keeps other threads out of the heap's records, and the list of threads, until the enclosing block
 * ends. `cleanup` is a GNU extension: it calls a function when a variable's life is over. */
#define HOLD_HEAP() __attribute__((cleanup(heap_leave), unused)) bool has_locked = heap_enter()

/* heap.c */
bool heap_enter(void);
void heap_leave(const bool *has_locked);
struct block *heap_allocate(size_t size, size_t alignment);
void heap_release(struct block *block);
struct block *heap_block_starting_at(uint32_t address);
const struct block *heap_nearest_block(uint32_t address);

/* malloc.c: makes POINTER, from a library's malloc, the program's own to release. */
void *adopt(void *pointer, enum family family, const char *function);
uint16_t current_site(const char *function);
