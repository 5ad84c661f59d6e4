/* When a file loses pages, the mappings of that file must lose them too. */
#include "mm/adjusting.h"
#include "mm/peek.h"

void memory_forget_span(struct address_space *space, const struct backing_span *span)
{
    for_each_region (region, space) {
        uint32_t first = MAX(span->first, region->first_index);
        uint32_t end_index = MIN(span->end, region_index(region, region->end));
        if (region->backing != span->backing || first >= end_index)
            continue;
        vaddr_t start = region->start + (first - region->first_index) * PAGE_SIZE;
        vaddr_t end = start + (end_index - first) * PAGE_SIZE;
        if (span->with_private_copies || region->flags & REGION_SHARED)
            page_unmap_range(space, start, end);
        for_each_page_with_frame (page, space, start, end)
            if (pte_frame(page_lookup(space, page)) == region_backing_frame(region, page))
                page_unmap_range(space, page, page + PAGE_SIZE);
    }
}
