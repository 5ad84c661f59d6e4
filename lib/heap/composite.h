/* The composite heap gives each request to the method that suits its size:
 *
 *     up to 128 bytes   a slot in a pool's slab (slab.h), with no header and no search
 *     below 128 KB      a block from free lists sorted by size (bins.h)
 *     from 128 KB       a mapping of its own (mapped.h)
 *
 * Slabs are themselves blocks from the lists, so memory that one tier frees can serve the other.
 * A size gets a slab only once it is common; until then the lists serve it too.
 */
#pragma once

#include "bins.h"
#include "slab.h"

#define COMPOSITE_POOL_LIMIT 128u
#define COMPOSITE_MAP_FROM (128u * 1024)

/* The largest block that a small request takes when the lists serve it. */
#define COMPOSITE_SMALL_BLOCK (COMPOSITE_POOL_LIMIT + HEAP_ALIGNMENT)
#define COMPOSITE_BLOCK_CLASSES (COMPOSITE_SMALL_BLOCK / HEAP_ALIGNMENT)

struct composite {
    /* For each slot size, the slabs that have a free slot. */
    struct slab *open[COMPOSITE_POOL_LIMIT / HEAP_ALIGNMENT];

    /* For each small block size, how many the lists have handed out and not got back. */
    uint32_t population[COMPOSITE_BLOCK_CLASSES];

    /* For each small block size, one freed block that is kept from the lists, for the next request
     * of its size. Its header still says that it is used. */
    struct block *spare[COMPOSITE_BLOCK_CLASSES];
    bool has_spares;

    /* A byte for each of PAGES pages from FIRST_PAGE on. It is all that tells a slot from a block
     * with a header. */
    bool *is_slab;
    uintptr_t first_page;
    size_t pages;
};
extern struct composite composite_state;
