/* Adds, removes, splits and merges regions. */
#include <linux/errno.h>

#include "mm/address_space.h"
#include "mm/kmalloc.h"

/* Adds REGION to the space's totals (SIGN 1), or takes it out (-1). */
static void tally(struct address_space *space, const struct region *region, int sign)
{
    uint32_t size = sign * region_size(region);
    space->used.total += size;
    if (region_is_data(region))
        space->used.data += size;
    if (region->flags & REGION_LOCKED)
        space->used.locked += size;
}

/* Puts REGION, newly allocated and filled in, just before SUCCESSOR. */
static void enter(struct address_space *space, struct region *region, struct region *successor)
{
    tree_insert_before(&space->regions, successor ? &successor->node : NULL, &region->node);
    tally(space, region, 1);
    space->region_count++;
}

static void destroy(struct region *region)
{
    if (region->backing)
        region->backing->operations->release(region->backing);
    kfree(region);
}

static void discard(struct address_space *space, struct region *region)
{
    tree_remove(&space->regions, &region->node);
    tally(space, region, -1);
    space->region_count--;
    destroy(region);
}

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

void region_resize(struct address_space *space, struct region *region, vaddr_t start, vaddr_t end)
{
    tally(space, region, -1);
    region->first_index += start / PAGE_SIZE - region->start / PAGE_SIZE;
    region->start = start;
    region->end = end;
    tally(space, region, 1);
    tree_refresh(&space->regions, &region->node);
}

/* Cuts REGION in two at ADDRESS, and returns the upper part, or NULL. */
static struct region *split(struct address_space *space, struct region *region, vaddr_t address)
{
    struct region *upper = space->region_count < REGION_LIMIT ? duplicate(region) : NULL;
    if (!upper)
        return NULL;
    upper->start = address;
    upper->first_index = region_index(region, address);
    region_resize(space, region, region->start, address);
    enter(space, upper, region_next(region));
    return upper;
}

bool region_continues(const struct region *below, const struct region *above)
{
    if (below->kind == KIND_BSS && above->kind == KIND_HEAP)
        return false; /* Linux keeps these two apart */
    return below->end == above->start && below->protection == above->protection &&
           below->flags == above->flags && below->backing == above->backing &&
           (!below->backing || region_index(below, below->end) == above->first_index);
}

struct region *region_run_end(const struct region *region)
{
    for (struct region *next; (next = region_next(region)) && region_continues(region, next);)
        region = next;
    return (struct region *)region;
}

/* Lets BELOW swallow ABOVE if nothing tells them apart. Either may be NULL. */
static bool merge(struct address_space *space, struct region *below, struct region *above)
{
    if (!below || !above || below->kind != above->kind || !region_continues(below, above))
        return false;
    vaddr_t end = above->end;
    discard(space, above);
    region_resize(space, below, below->start, end);
    return true;
}

static void merge_with_neighbours(struct address_space *space, struct region *region)
{
    merge(space, region, region_next(region));
    merge(space, region_previous(region), region);
}

/* Frees the page tables from START to END that no region needs any more. */
static void free_idle_tables(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for (vaddr_t span = start - start % TABLE_SPAN; span < end; span += TABLE_SPAN)
        if (page_entry(space->directory, span) && range_is_free(space, span, span + TABLE_SPAN))
            page_table_free(space->directory, span);
}

int region_remove_range(struct address_space *space, vaddr_t start, vaddr_t end)
{
    struct region *region = region_from(space, start);
    if (!region || region->start >= end)
        return 0;
    /* A hole in the middle of one region is the only case that needs memory. */
    if (region->start < start && region->end > end && !split(space, region, end))
        return -ENOMEM;

    while (region && region->start < end) {
        struct region *next = region_next(region);
        space_release_pages(space, MAX(start, region->start), MIN(end, region->end));
        if (region->start < start)
            region_resize(space, region, region->start, start);
        else if (region->end > end)
            region_resize(space, region, end, region->end);
        else
            discard(space, region);
        region = next;
    }
    free_idle_tables(space, start, end);
    return 0;
}

int region_add(struct address_space *space, const struct region *model)
{
    struct region *region = duplicate(model), *next = region_from(space, model->start);
    if (!region)
        return -ENOMEM;
    if (next && next->start < region->end) {
        if (region_remove_range(space, region->start, region->end) != 0) {
            destroy(region);
            return -ENOMEM;
        }
        next = region_from(space, region->start);
    }
    enter(space, region, next);
    merge_with_neighbours(space, region);
    return 0;
}

/* Gives PART's protection and flags to the same addresses of REGION. */
static int apply(struct address_space *space, struct region *region, const struct region *part)
{
    if (part->protection == region->protection && part->flags == region->flags)
        return 0;
    if (part->start > region->start && !(region = split(space, region, part->start)))
        return -ENOMEM;
    if (part->end < region->end && !split(space, region, part->end)) {
        merge_with_neighbours(space, region);
        return -ENOMEM;
    }
    tally(space, region, -1);
    region->protection = part->protection;
    region->flags = part->flags;
    tally(space, region, 1);
    space_protect_pages(space, region);
    merge_with_neighbours(space, region);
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
