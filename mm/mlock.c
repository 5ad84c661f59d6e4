/* mlock and its kin. Nothing is ever swapped out, so locking a page means supplying it now. */
#include "mm/mapping.h"

static int set_locked(struct address_space *space, struct region *part, int locked)
{
    (void)space;
    part->flags = (part->flags & ~REGION_LOCKED) | (locked ? REGION_LOCKED : 0);
    return 0;
}

static uint32_t bytes_locked(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t bytes = 0;
    for (const struct region *region = region_from(space, start); region && region->start < end;
         region = region_next(region))
        if (region->flags & REGION_LOCKED)
            bytes += MIN(end, region->end) - MAX(start, region->start);
    return bytes;
}

void memory_supply_locked(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for (const struct region *region = space->used.locked ? region_from(space, start) : NULL;
         region && region->start < end; region = region_next(region))
        if (region->flags & REGION_LOCKED)
            fault_populate(space, MAX(start, region->start), MIN(end, region->end));
}

int memory_lock(struct address_space *space, vaddr_t start, uint32_t length, int flags)
{
    uint32_t size = page_round_up(length + page_offset(start));
    start = page_round_down(start);
    vaddr_t end = start + size;

    if (flags & ~MLOCK_ONFAULT)
        return -EINVAL;
    if (space->limit.locked == 0)
        return -EPERM;
    if (!space_may_lock(space, size - (end > start ? bytes_locked(space, start, end) : 0)))
        return -ENOMEM;
    if (end < start)
        return -EINVAL;
    int error = region_edit_range(space, start, end, set_locked, true);
    if (error || flags & MLOCK_ONFAULT)
        return error;
    enum fault_outcome outcome = fault_populate(space, start, end);
    return outcome == FAULT_RESOLVED ? 0 : outcome == FAULT_NO_MEMORY ? -EAGAIN : -ENOMEM;
}

int memory_unlock(struct address_space *space, vaddr_t start, uint32_t length)
{
    vaddr_t end = page_round_down(start) + page_round_up(length + page_offset(start));
    start = page_round_down(start);
    return end < start ? -EINVAL : region_edit_range(space, start, end, set_locked, false);
}

static void set_all_locked(struct address_space *space, bool locked, bool populate)
{
    const struct region *region;
    for (vaddr_t end = 0; (region = region_from(space, end));) {
        vaddr_t start = MAX(end, region->start);
        end = region->end;
        region_edit_range(space, start, end, set_locked, locked);
        if (populate)
            fault_populate(space, start, end);
    }
}

int memory_lock_all(struct address_space *space, int flags)
{
    if (!(flags & (MCL_CURRENT | MCL_FUTURE)) || flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT))
        return -EINVAL;
    if (space->limit.locked == 0)
        return -EPERM;
    if (flags & MCL_CURRENT && space->used.total > space->limit.locked)
        return -ENOMEM;
    space->lock_future = flags & MCL_FUTURE ? flags : 0;
    if (flags & MCL_CURRENT)
        set_all_locked(space, true, !(flags & MCL_ONFAULT));
    return 0;
}

int memory_unlock_all(struct address_space *space)
{
    space->lock_future = 0;
    set_all_locked(space, false, false);
    return 0;
}
