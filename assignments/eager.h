/* The plain way to give a page its contents: at once, in a frame of its own. It keeps programs
 * running until your code does better. */
#pragma once

#include "lib/string.h"
#include "mm/page.h"

/* Gives a PAGE of REGION a new frame, which holds the same bytes as the frame ORIGINAL. */
static inline enum fault_outcome eager_map_copy(struct address_space *space,
                                                const struct region *region, vaddr_t page,
                                                paddr_t original)
{
    paddr_t frame = frame_alloc();
    if (frame == NO_FRAME)
        return FAULT_NO_MEMORY;
    memcpy(physical_to_kernel(frame), physical_to_kernel(original), PAGE_SIZE);
    return page_map(space, page, frame, region->protection) ? FAULT_RESOLVED : FAULT_NO_MEMORY;
}

/* Gives CHILD a copy of each page that PARENT has from START to END, which lie in REGION. A shared
 * region needs none, since the child finds its pages in the backing. False if memory runs out. */
static inline bool eager_copy_pages(struct address_space *parent, struct address_space *child,
                                    const struct region *region, vaddr_t start, vaddr_t end)
{
    if (region->flags & REGION_SHARED)
        return true;
    for_each_page_with_frame (each, parent, start, end) {
        paddr_t original = pte_frame(page_lookup(parent, each));
        if (eager_map_copy(child, region, each, original) != FAULT_RESOLVED)
            return false;
    }
    return true;
}
