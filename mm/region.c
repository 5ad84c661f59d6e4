/* Adds, removes, splits and merges regions. */
#include "mm/kmalloc.h"
#include "mm/page.h"

/* A copy of MODEL that is in no address space yet, or NULL. */
static struct region *duplicate(const struct region *model)
{
    struct region *region = kmalloc(sizeof *region);
    if (!region)
        return NULL;
    *region = *model;
    if (region->backing)
        region->backing->operations->hold(region->backing);
    return region;
}

/* Frees a REGION that is in no address space. */
static void destroy(struct region *region)
{
    if (region->backing)
        region->backing->operations->release(region->backing);
    kfree(region);
}

/* Puts REGION into SPACE, just below the region NEXT, or at the top if that is NULL. */
static void insert(struct address_space *space, struct region *region, struct region *next)
{
    ASSERT(region->start < region->end && region->end <= (next ? next->start : KERNEL_BASE));
    ASSERT(page_offset(region->start) == 0 && page_offset(region->end) == 0);
    tree_insert_before(&space->regions, next ? &next->node : NULL, &region->node);
    policy_count(space, region, +1);
    space->region_count++;
}

/* Takes REGION out of SPACE, and frees it. Its pages stay as they are. */
static void discard(struct address_space *space, struct region *region)
{
    tree_remove(&space->regions, &region->node);
    policy_count(space, region, -1);
    space->region_count--;
    destroy(region);
}

void region_resize(struct address_space *space, struct region *region, vaddr_t start, vaddr_t end)
{
    ASSERT(start < end && page_offset(start) == 0 && page_offset(end) == 0);
    policy_count(space, region, -1);
    region->first_index += start / PAGE_SIZE - region->start / PAGE_SIZE;
    region->start = start;
    region->end = end;
    policy_count(space, region, +1);
    tree_refresh(&space->regions, &region->node);
}

struct region *region_split(struct address_space *space, struct region *region, vaddr_t address)
{
    ASSERT(region->start < address && address < region->end);
    struct region *upper = space->region_count < REGION_LIMIT ? duplicate(region) : NULL;
    if (!upper)
        return NULL;
    upper->start = address;
    upper->first_index = region_index(region, address);
    region_resize(space, region, region->start, address);
    insert(space, upper, region_next(region));
    return upper;
}

bool region_continues(const struct region *below, const struct region *above)
{
    return below->end == above->start && below->protection == above->protection &&
           below->flags == above->flags && below->policy == above->policy &&
           below->backing == above->backing &&
           (!below->backing || region_index(below, below->end) == above->first_index);
}

/* Makes BELOW take in ABOVE, if nothing tells them apart. Either may be NULL. */
static void merge_pair(struct address_space *space, struct region *below, struct region *above)
{
    if (!below || !above || below->kind != above->kind || !region_continues(below, above))
        return;
    vaddr_t end = above->end;
    discard(space, above);
    region_resize(space, below, below->start, end);
}

void region_merge(struct address_space *space, struct region *region)
{
    merge_pair(space, region, region_next(region));
    merge_pair(space, region_previous(region), region);
}

int region_remove_range(struct address_space *space, vaddr_t start, vaddr_t end)
{
    struct region *region = region_from(space, start);
    if (!region || region->start >= end)
        return 0;
    /* A hole in the middle of one region is the only case that needs memory. */
    if (region->start < start && region->end > end && !region_split(space, region, end))
        return -ENOMEM;

    while (region && region->start < end) {
        struct region *next = region_next(region);
        page_unmap_range(space, MAX(start, region->start), MIN(end, region->end));
        if (region->start < start)
            region_resize(space, region, region->start, start);
        else if (region->end > end)
            region_resize(space, region, end, region->end);
        else
            discard(space, region);
        region = next;
    }
    /* Free the page tables that no region needs any more. */
    for (vaddr_t span = start - start % TABLE_SPAN; span < end; span += TABLE_SPAN)
        if (page_entry(space->directory, span) && range_is_free(space, span, span + TABLE_SPAN))
            page_table_free(space->directory, span);
    return 0;
}

int region_add(struct address_space *space, const struct region *model)
{
    struct region *region = duplicate(model);
    if (!region)
        return -ENOMEM;
    if (region_remove_range(space, region->start, region->end) != 0) {
        destroy(region);
        return -ENOMEM;
    }
    insert(space, region, region_from(space, region->start));
    region_merge(space, region);
    return 0;
}
