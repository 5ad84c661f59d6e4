/* madvise, msync and mincore: advice and questions about pages that are already mapped. */
#include "mm/adjusting.h"
#include "mm/peek.h"
#include "mm/region_edit.h"
#include "mm/swap/swap.h"

static bool advice_is_known(int advice)
{
    return (advice >= MADV_NORMAL && advice <= MADV_DONTNEED) ||
           (advice >= MADV_FREE && advice <= MADV_DONTNEED_LOCKED);
}

static int populate(struct address_space *space, const struct region *part, enum access access)
{
    if (!(part->protection & (access == ACCESS_WRITE ? PROT_WRITE : PROT_READ)))
        return -EINVAL;
    for (vaddr_t page = part->start; page < part->end; page += PAGE_SIZE) {
        if (swap_should_stop())
            return -EINTR;
        enum fault_outcome outcome = fault_resolve(space, page, access);
        if (outcome != FAULT_RESOLVED)
            return outcome == FAULT_NO_MEMORY ? -ENOMEM : -EFAULT;
    }
    return 0;
}

static int punch_hole(const struct region *part)
{
    if (!part->backing || part->policy & POLICY_LOCKED)
        return -EINVAL;
    if (!(part->flags & REGION_SHARED) || part->policy & POLICY_NEVER_WRITE)
        return -EACCES;
    part->backing->operations->drop_pages(part->backing, part->first_index,
                                          region_index(part, part->end));
    return 0;
}

static int take_advice(struct address_space *space, struct region *part, int advice)
{
    bool locked = part->policy & POLICY_LOCKED;

    switch (advice) {
    case MADV_DONTNEED:
    case MADV_DONTNEED_LOCKED:
        if (locked && advice == MADV_DONTNEED)
            return -EINVAL;
        page_unmap_range(space, part->start, part->end);
        return 0;
    case MADV_REMOVE:
        return punch_hole(part);
    case MADV_FREE: /* allows the pages to be dropped later; we never do */
        return locked || part->backing ? -EINVAL : 0;
    case MADV_COLD:
    case MADV_PAGEOUT:
        if (swap_is_on && advice == MADV_PAGEOUT)
            swap_out_range(space, part->start, part->end);
        return locked ? -EINVAL : 0;
    case MADV_POPULATE_READ:
        return populate(space, part, ACCESS_READ);
    case MADV_POPULATE_WRITE:
        return populate(space, part, ACCESS_WRITE);
    case MADV_DONTFORK:
        part->policy |= POLICY_DONT_FORK;
        return 0;
    case MADV_DOFORK:
        part->policy &= ~POLICY_DONT_FORK;
        return 0;
    case MADV_WIPEONFORK:
        part->policy |= POLICY_WIPE_ON_FORK;
        return part->backing ? -EINVAL : 0;
    case MADV_KEEPONFORK:
        part->policy &= ~POLICY_WIPE_ON_FORK;
        return 0;
    default: /* the rest tune reading ahead, huge pages and core dumps */
        return 0;
    }
}

int memory_advise(struct address_space *space, vaddr_t start, uint32_t length, int advice)
{
    vaddr_t end = start + page_round_up(length);
    if (!advice_is_known(advice) || page_offset(start) || (length && end <= start))
        return -EINVAL;

    /* Unlike mprotect, madvise steps over holes, and reports them at the end. */
    bool has_holes = !range_is_mapped(space, start, end);
    for (const struct region *region;
         start < end && (region = region_from(space, start)) && region->start < end;) {
        vaddr_t from = MAX(start, region->start);
        start = MIN(end, region->end);
        int error = region_edit_range(space, from, start, take_advice, advice);
        if (error == -ENOMEM && advice != MADV_POPULATE_READ && advice != MADV_POPULATE_WRITE)
            return -EAGAIN; /* a region could not be split */
        if (error)
            return error;
    }
    return has_holes ? -ENOMEM : 0;
}

int memory_sync(struct address_space *space, vaddr_t start, uint32_t length, int flags)
{
    vaddr_t end = start + page_round_up(length);
    if (flags & ~(MS_ASYNC | MS_INVALIDATE | MS_SYNC) || page_offset(start))
        return -EINVAL;
    if (flags & MS_ASYNC && flags & MS_SYNC)
        return -EINVAL;
    if (end <= start)
        return end == start ? 0 : -ENOMEM;
    /* A shared mapping uses the file's own frames, so there is nothing to write back. */
    for (const struct region *region = region_from(space, start); region && region->start < end;
         region = region_next(region))
        if (flags & MS_INVALIDATE && region->policy & POLICY_LOCKED)
            return -EBUSY;
    return range_is_mapped(space, start, end) ? 0 : -ENOMEM;
}

int memory_in_core(struct address_space *space, vaddr_t page)
{
    const struct region *region = region_containing(space, page);
    if (!region)
        return -ENOMEM;
    return pte_has_frame(page_lookup(space, page)) ||
           region_backing_frame(region, page) != NO_FRAME;
}
