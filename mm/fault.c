#include "mm/fault.h"

#include "mm/copy_on_write.h"
#include "mm/swap/hooks.h"

/* Says whether REGION allows this ACCESS. Whatever can be written or executed can be read. */
static bool region_allows(const struct region *region, enum access access)
{
    return access == ACCESS_WRITE ? region->protection & PROT_WRITE
                                  : region->protection != PROT_NONE;
}

enum fault_outcome fault_resolve(struct address_space *space, vaddr_t address, enum access access)
{
    struct region *region = region_containing(space, address);
    if (!region)
        region = stack_grow_to(space, address);
    if (!region)
        return FAULT_UNMAPPED;
    if (!region_allows(region, access))
        return FAULT_FORBIDDEN;
    return fault_supply_page(space, region, page_round_down(address), access);
}

/* Fills an untouched page with zeros. It needs a frame of its own only if it is being written. */
static enum fault_outcome fill_with_zeros(struct address_space *space, const struct region *region,
                                          vaddr_t page, enum access access)
{
    paddr_t frame = access == ACCESS_WRITE ? frame_alloc_zeroed() : frame_hold(zero_frame);
    if (frame == NO_FRAME || !page_map(space, page, frame, cow_protection(region, frame)))
        return FAULT_NO_MEMORY;
    return FAULT_RESOLVED;
}

/* Fills an untouched page from its file. Files are in RAM, so the page uses the file's own frame,
 * and a private write then goes to a copy of it. */
static enum fault_outcome fill_from_file(struct address_space *space, const struct region *region,
                                         vaddr_t page, enum access access)
{
    bool needs_copy = access == ACCESS_WRITE && !(region->flags & REGION_SHARED);
    paddr_t frame;
    enum fault_outcome outcome = region->backing->operations->get_page(
        region->backing, region_index(region, page), needs_copy ? ACCESS_READ : access, &frame);
    if (outcome != FAULT_RESOLVED)
        return outcome;
    frame_hold(frame);
    if (!page_map(space, page, frame, cow_protection(region, frame)))
        return FAULT_NO_MEMORY;
    return needs_copy ? cow_unshare_page(space, region, page) : FAULT_RESOLVED;
}

enum fault_outcome fault_supply_page(struct address_space *space, const struct region *region,
                                     vaddr_t page, enum access access)
{
    ASSERT(region->start <= page && page < region->end);
    if (swap_is_on && !swap_prepare_page(space, region, page, access))
        return FAULT_NO_MEMORY;
    if (pte_state(page_lookup(space, page)) == PAGE_UNTOUCHED)
        return region->backing ? fill_from_file(space, region, page, access)
                               : fill_with_zeros(space, region, page, access);
    if (access == ACCESS_WRITE && !(region->flags & REGION_SHARED))
        return cow_unshare_page(space, region, page);
    return FAULT_RESOLVED;
}
