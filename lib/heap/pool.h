/* The pool heap: a request is rounded up to one of a few sizes, and each size has a pool of slabs.
 * What is too large for any pool gets a mapping of its own. */
#pragma once

#include "slab.h"

#define POOL_COUNT 16

/* From this size up a slab has at most 32 slots, so its bitmap is one word. Smaller slots are
 * managed by a free list. */
#define POOL_BITMAP_FROM 128u

struct pool {
    struct slab *open; /* slabs that have a free slot */
    struct slab *full;
};

struct pools {
    struct pool pool[POOL_COUNT];
    struct slab *empty; /* slabs that any pool may take */
    char *start, *end;  /* all slabs lie between these */
};
extern struct pools pool_state;
extern const uint16_t pool_sizes[POOL_COUNT];
