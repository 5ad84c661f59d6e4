/* Page frames: the 4 KB pieces of RAM. Each counts its users, and is free when it has none. */
#pragma once

#include "mm/layout.h"

/* Frame 0 holds the BIOS's data and is never handed out, so 0 can mean "none". */
#define NO_FRAME 0u

/* Bytes of bookkeeping for RAM that ends at MEMORY_END. */
size_t frame_table_size(paddr_t memory_end);

/* Starts with no frames, and with its bookkeeping in TABLE. */
void frame_init(void *table);

/* Adds the whole frames between START and END to the free ones. */
void frame_add_range(paddr_t start, paddr_t end);

/* A frame with one user and stale contents, or NO_FRAME. */
paddr_t frame_alloc(void);
paddr_t frame_alloc_zeroed(void);

/* The first of COUNT frames that follow one another, for a device; or NO_FRAME. It is meant for
 * boot, when the free frames are still in order. */
paddr_t frame_alloc_run(uint32_t count);

/* Adds a user to FRAME, and returns it. */
paddr_t frame_hold(paddr_t frame);
void frame_release(paddr_t frame);
bool frame_is_shared(paddr_t frame);

/* Frees an unshared frame that holds only zeros, which saves clearing it for its next use. */
void frame_release_zeroed(paddr_t frame);

uint32_t frame_free_count(void);
uint32_t frame_total_count(void);

/* For tests: when set to N, the N-th allocation from now, of a frame or an object, fails. */
extern uint32_t allocation_countdown;

static inline bool allocation_should_fail(void)
{
    return allocation_countdown && --allocation_countdown == 0;
}
