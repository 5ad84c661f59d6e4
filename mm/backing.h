/* A backing is where a region's pages come from, if they do not start as zeros. This is all that
 * mm/ knows of files. kernel/files/contents.c has the operations. */
#pragma once

#include "mm/fault.h"

struct backing {
    const struct backing_operations *operations;
    bool may_be_swapped; /* it is shared memory, which only its regions can reach */
};

/* INDEX is the number of a page within the backing. */
struct backing_operations {
    /* Sets *FRAME to the frame that holds the page. The backing stays a user of that frame. */
    enum fault_outcome (*get_page)(struct backing *backing, uint32_t index, enum access access,
                                   paddr_t *frame);
    /* Says whether the page lies before the backing's end. */
    bool (*has_page)(struct backing *backing, uint32_t index);
    /* Where the backing keeps the page's frame, or NULL if it has none. It changes nothing. */
    paddr_t *(*find_page)(struct backing *backing, uint32_t index);
    /* Turns pages FIRST up to END back into zeros that take no room. */
    void (*drop_pages)(struct backing *backing, uint32_t first, uint32_t end);
    /* Each region counts as a user of its backing. */
    void (*hold)(struct backing *backing);
    void (*release)(struct backing *backing);
};
