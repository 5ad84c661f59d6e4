#include "mm/address_space.h"

#include "mm/copy_on_write.h"
#include "mm/kmalloc.h"

struct list all_spaces = {&all_spaces, &all_spaces};

struct address_space *space_create(void)
{
    struct address_space *space = kmalloc(sizeof *space);
    if (!space)
        return NULL;
    *space = (struct address_space){
        .directory = page_directory_create(),
        .regions = {.summarise = region_record_gaps},
        .users = 1,
        .stack_limit = UINT32_MAX,
        .policy = POLICY_WITHOUT_LIMITS,
    };
    if (!space->directory) {
        kfree(space);
        return NULL;
    }
    list_append(&all_spaces, &space->link);
    return space;
}

void space_release(struct address_space *space)
{
    ASSERT(space->users > 0);
    if (--space->users > 0)
        return;
    for (struct region *region; (region = region_from(space, 0));)
        region_remove_range(space, region->start, region->end);
    ASSERT(space->resident == 0); /* or a page outside every region was given a frame */
    list_remove(&space->link);
    frame_release(kernel_to_physical(space->directory));
    kfree(space);
}

void space_activate(const struct address_space *space)
{
    mmu_use_directory(kernel_to_physical(space ? space->directory : kernel_directory));
}

/* Gives CHILD every region of PARENT, and shares their pages. False if memory runs out. */
static bool copy_regions(struct address_space *parent, struct address_space *child)
{
    for_each_region (region, parent) {
        if (region_add(child, region) != 0)
            return false;
        if (policy_passes_pages_on(region) &&
            !cow_share_pages(parent, child, region, region->start, region->end))
            return false;
    }
    return true;
}

struct address_space *space_fork(struct address_space *parent)
{
    struct address_space *child = space_create();
    if (!child)
        return NULL;
    child->break_start = parent->break_start;
    child->program_break = parent->program_break;
    child->stack_limit = parent->stack_limit;
    if (!copy_regions(parent, child) || !policy_finish_fork(parent, child)) {
        space_release(child);
        return NULL;
    }
    return child;
}
