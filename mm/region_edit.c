#include "mm/region_edit.h"

#include "mm/copy_on_write.h"
#include "mm/swap/swap.h"

/* Gives PART's protection and policy to the same addresses of REGION. */
static int apply(struct address_space *space, struct region *region, const struct region *part)
{
    if (part->protection == region->protection && part->policy == region->policy)
        return 0;
    if (part->start > region->start && !(region = region_split(space, region, part->start)))
        return -ENOMEM;
    if (part->end < region->end && !region_split(space, region, part->end)) {
        region_merge(space, region);
        return -ENOMEM;
    }
    policy_count(space, region, -1);
    region->protection = part->protection;
    region->policy = part->policy;
    policy_count(space, region, +1);
    for_each_page_with_frame (page, space, region->start, region->end)
        page_protect(space, page, cow_protection(region, pte_frame(page_lookup(space, page))));
    region_merge(space, region);
    swap_keep_to_limit(); /* pages that are no longer locked count again */
    return 0;
}

int region_edit_range(struct address_space *space, vaddr_t start, vaddr_t end, region_editor *edit,
                      int argument)
{
    while (start < end) {
        struct region *region = region_containing(space, start);
        if (!region)
            return -ENOMEM;
        struct region part = *region;
        part.first_index = region_index(region, start);
        part.start = start;
        part.end = start = MIN(end, region->end);
        int error = edit(space, &part, argument);
        if (!error)
            error = apply(space, region, &part);
        if (error)
            return error;
    }
    return 0;
}

bool range_is_mapped(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    const struct region *region = region_from(space, start);
    for (; start < end && region && region->start <= start; region = region_next(region))
        start = region->end;
    return start >= end;
}

struct region *region_run_end(const struct region *region)
{
    for (struct region *next; (next = region_next(region)) && region_continues(region, next);) {
        if (region->kind == KIND_BSS && next->kind == KIND_HEAP)
            break; /* Linux keeps these two apart */
        region = next;
    }
    return (struct region *)region;
}
