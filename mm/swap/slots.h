/* A slot is the place for one page on the swap disk. Like a frame, it counts its users. */
#pragma once

#include "mm/swap/swap.h"

/* The disk's first page holds its signature, so 0 can mean "none". */
#define NO_SLOT 0u

/* Starts with all slots of a disk of PAGES pages free. False if RAM is short. */
bool slots_init(uint32_t pages);

/* Takes a free slot, or gives NO_SLOT. The caller is its one user. */
uint32_t slot_alloc(void);

/* Adds a user to SLOT, or removes one. Both do nothing for NO_SLOT. */
uint32_t slot_hold(uint32_t slot);
void slot_release(uint32_t slot);

bool slot_is_shared(uint32_t slot);

void slot_write(uint32_t slot, paddr_t frame);
void slot_read(uint32_t slot, paddr_t frame);

/* For looking at a page without bringing it back: a frame that shows SLOT until the next call. */
paddr_t slot_view(uint32_t slot);
