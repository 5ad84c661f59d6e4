/* A map of equal blocks, two bits each. An allocation is a head and the bodies that follow it,
 * so nothing is stored in the blocks themselves.
 *
 *     blocks:  | 300 bytes . . . . . |      | 50 |
 *     map:       head   body   body    free   head
 */
#pragma once

#include "heap.h"

enum bitmap_mark {
    BITMAP_FREE = 0,
    BITMAP_BODY = 1,
    BITMAP_HEAD = 3
};

#define BITMAP_PER_WORD 16u

/* The length of the map, and of the second level, for COUNT blocks. */
#define BITMAP_WORDS(count) (((count) + BITMAP_PER_WORD - 1) / BITMAP_PER_WORD)
#define BITMAP_FULL_WORDS(count) ((BITMAP_WORDS(count) + 31) / 32)

/* All zeros, with COUNT and three zeroed arrays filled in, is a map of free blocks. */
struct bitmap {
    size_t count;       /* of blocks; a multiple of BITMAP_PER_WORD */
    uint32_t *map;      /* block 0 is in the lowest two bits of word 0 */
    uint32_t *backup;   /* a second copy of the map */
    uint32_t *full;     /* the second level: a bit for each word of the map with no free block */
    uint32_t checksum;  /* tells which copy is right when the two differ */
    size_t lowest_free; /* no block before this one is free */
    size_t repairs;     /* how often one copy was restored from the other */
};

enum bitmap_mark bitmap_get(struct bitmap *bitmap, size_t index);

/* Overwrites the damaged copy of the map with the sound one. A read that meets damage calls it. */
void bitmap_repair(struct bitmap *bitmap);

/* Marks LENGTH blocks from INDEX on. */
void bitmap_set(struct bitmap *bitmap, size_t index, size_t length, enum bitmap_mark mark);

/* The first free block from INDEX on, or COUNT if there is none. */
size_t bitmap_next_free(struct bitmap *bitmap, size_t index);

/* How many blocks in a row, from INDEX on and LIMIT at most, have MARK. */
size_t bitmap_run(struct bitmap *bitmap, size_t index, size_t limit, enum bitmap_mark mark);

/* The bitmap heap: one such map over the data segment. */

#define BITMAP_BLOCK_SIZE 128u

struct bitmap_arena {
    struct bitmap bitmap;
    char *start;     /* of block 0 */
    size_t capacity; /* how many blocks the three arrays have room for */
};
extern struct bitmap_arena bitmap_state;
