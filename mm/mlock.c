/* mlock and its kin. A locked page gets its frame at once, and is never swapped out. */
#include "mm/adjusting.h"
#include "mm/region_edit.h"
#include "mm/swap/swap.h"

static int set_locked(struct address_space *space, struct region *part, int locked)
{
    (void)space;
    part->policy = (part->policy & ~POLICY_LOCKED) | (locked ? POLICY_LOCKED : 0);
    return 0;
}

static uint32_t bytes_locked(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t bytes = 0;
    for (const struct region *region = region_from(space, start); region && region->start < end;
         region = region_next(region))
        if (region->policy & POLICY_LOCKED)
            bytes += MIN(end, region->end) - MAX(start, region->start);
    return bytes;
}

enum fault_outcome memory_populate(struct address_space *space, vaddr_t start, vaddr_t end)
{
    enum fault_outcome outcome = FAULT_RESOLVED;
    for (vaddr_t page = start; page < end && outcome == FAULT_RESOLVED; page += PAGE_SIZE) {
        const struct region *region = region_containing(space, page);
        bool needs_copy =
            region && region->protection & PROT_WRITE && !(region->flags & REGION_SHARED);
        if (swap_should_stop())
            return FAULT_NO_MEMORY;
        outcome = fault_resolve(space, page, needs_copy ? ACCESS_WRITE : ACCESS_READ);
    }
    return outcome;
}

void memory_supply_locked(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for (const struct region *region = space->policy.used.locked ? region_from(space, start) : NULL;
         region && region->start < end; region = region_next(region))
        if (region->policy & POLICY_LOCKED)
            memory_populate(space, MAX(start, region->start), MIN(end, region->end));
}

int memory_lock(struct address_space *space, vaddr_t start, uint32_t length, int flags)
{
    uint32_t size = page_round_up(length + page_offset(start));
    start = page_round_down(start);
    vaddr_t end = start + size;

    if (flags & ~MLOCK_ONFAULT)
        return -EINVAL;
    if (space->policy.limit.locked == 0)
        return -EPERM;
    if (!policy_allows_lock(space, size - (end > start ? bytes_locked(space, start, end) : 0)))
        return -ENOMEM;
    if (end < start)
        return -EINVAL;
    int error = region_edit_range(space, start, end, set_locked, true);
    if (error || flags & MLOCK_ONFAULT)
        return error;
    enum fault_outcome outcome = memory_populate(space, start, end);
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
            memory_populate(space, start, end);
    }
}

int memory_lock_all(struct address_space *space, int flags)
{
    if (!(flags & (MCL_CURRENT | MCL_FUTURE)) || flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT))
        return -EINVAL;
    if (space->policy.limit.locked == 0)
        return -EPERM;
    if (flags & MCL_CURRENT && space->policy.used.total > space->policy.limit.locked)
        return -ENOMEM;
    space->policy.lock_future = flags & MCL_FUTURE ? flags : 0;
    if (flags & MCL_CURRENT)
        set_all_locked(space, true, !(flags & MCL_ONFAULT));
    return 0;
}

int memory_unlock_all(struct address_space *space)
{
    space->policy.lock_future = 0;
    set_all_locked(space, false, false);
    return 0;
}
