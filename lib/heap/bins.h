/* The composite heap's middle tier: free lists sorted into bins by size, over the data segment.
 *
 *     first                                     top             limit (the break)
 *     | used | free | used | a slab | free | used | not yet cut . . |
 *
 * No two free blocks touch, and no free block touches the top: they are merged at once.
 */
#pragma once

#include "block.h"

#define BIN_COUNT 32

struct bins {
    struct block *bin[BIN_COUNT];
    uint32_t occupied; /* a bit for each bin that is not empty */
    struct block *first, *top;
    char *limit;
    size_t last_request; /* its size */
};
extern struct bins bins_state;

/* Two bins for each power of two: 16, 32, 48, 64, 96, 128, 192 and so on. */
static inline unsigned bin_for(size_t size)
{
    unsigned power = 31 ^ __builtin_clz(size);
    unsigned bin = 2 * (power - 4) + (size >> (power - 1) & 1);
    return bin < BIN_COUNT ? bin : BIN_COUNT - 1;
}

/* Sizes here are those of whole blocks, from block_size_for. NULL means failure. */
struct block *bins_allocate(size_t size, size_t alignment);
struct block *bins_resize(struct block *block, size_t size);

/* Returns the size of the free stretch that BLOCK has become part of. */
size_t bins_release(struct block *block);

/* Gives the top back to the kernel, if it has a whole page. */
void bins_trim(void);
