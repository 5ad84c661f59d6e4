/* Page frames are the 4 KB pieces of RAM. A frame counts its users, and is free when it has none.
 */
#pragma once

#include "mm/layout.h"

/* Frame 0 holds the BIOS's data and is never handed out, so 0 can mean "none". */
#define NO_FRAME 0u

enum frame_state {
    FRAME_RESERVED, /* the allocator was not given it: the kernel's image, or no RAM at all */
    FRAME_FREE,
    FRAME_IN_USE,
};

/* The record of one frame. */
struct frame {
    enum frame_state state;
    union {
        paddr_t next_free; /* while it is free: the next frame in the free list */
        uint32_t users;    /* while it is in use: the pages and files that hold it */
    };
};

extern struct frame *frame_table; /* the record of the frame at P is frame_table[P / PAGE_SIZE] */
extern uint32_t frame_table_length;
extern uint32_t frames_free, frames_total; /* the total leaves out the reserved frames */

/* Starts with LENGTH frames, all reserved, whose records are in TABLE. */
void frame_init(struct frame *table, uint32_t length);

/* Adds the whole frames between START and END to the free list. */
void frame_add_range(paddr_t start, paddr_t end);

/* Takes a frame from the free list, or gives NO_FRAME. The caller is its one user. */
paddr_t frame_alloc(void);

/* The same, but the frame is filled with zeros. */
paddr_t frame_alloc_zeroed(void);

/* Adds a user to FRAME, and returns FRAME. */
paddr_t frame_hold(paddr_t frame);

/* Removes a user from FRAME, and frees it if that was the last. */
void frame_release(paddr_t frame);

/* Says whether FRAME has more than one user. */
bool frame_is_shared(paddr_t frame);
