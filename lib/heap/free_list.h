/* The free-list heap: one doubly linked list of free blocks, searched for the first that fits. */
#pragma once

#include "block.h"

struct free_list {
    struct block *head;  /* the block freed last */
    struct block *first; /* the block at the lowest address */
    struct block *end;   /* a lone header, of size 0 and marked used, where merging stops */
};
extern struct free_list free_list_state;
