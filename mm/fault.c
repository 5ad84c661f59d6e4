#include "mm/fault.h"

#include "lib/string.h"
#include "mm/address_space.h"
#include "mm/frame.h"
#include "mm/mmu.h"

paddr_t zero_frame;

bool fault_init(void)
{
    zero_frame = frame_alloc_zeroed();
    return zero_frame != NO_FRAME;
}

static bool region_allows(const struct region *region, enum access access)
{
    /* These page tables cannot forbid reading or executing a page that allows anything else. */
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

/* Gives a page that was never touched the frame with its first contents: the file's, or zeros. */
static enum fault_outcome page_fill(const struct region *region, vaddr_t page, enum access access,
                                    pte_t *entry)
{
    struct backing *backing = region->backing;
    paddr_t frame = zero_frame;
    if (backing) {
        if (!(region->flags & REGION_SHARED))
            access = ACCESS_READ; /* the write will go to a copy */
        enum fault_outcome outcome =
            backing->operations->get_page(backing, region_index(region, page), access, &frame);
        if (outcome != FAULT_RESOLVED)
            return outcome;
    }
    *entry = region_page_entry(region, frame_hold(frame));
    return FAULT_RESOLVED;
}

/* Gives a page a frame that nobody else sees, with the same contents. */
static enum fault_outcome page_copy_on_write(const struct region *region, vaddr_t page,
                                             pte_t *entry)
{
    paddr_t frame = pte_frame(*entry);
    if (frame_is_shared(frame)) {
        paddr_t copy = frame == zero_frame ? frame_alloc_zeroed() : frame_alloc();
        if (copy == NO_FRAME)
            return FAULT_NO_MEMORY;
        if (frame != zero_frame)
            memcpy(physical_to_kernel(copy), physical_to_kernel(frame), PAGE_SIZE);
        frame_release(frame);
        frame = copy;
    }
    page_set(entry, page, region_page_entry(region, frame));
    return FAULT_RESOLVED;
}

enum fault_outcome fault_supply_page(struct address_space *space, const struct region *region,
                                     vaddr_t page, enum access access)
{
    pte_t *entry = page_entry_create(space->directory, page);
    if (!entry)
        return FAULT_NO_MEMORY;
    bool was_resident = entry_is_resident(*entry);
    enum fault_outcome outcome = *entry ? FAULT_RESOLVED : page_fill(region, page, access, entry);
    if (outcome == FAULT_RESOLVED && access == ACCESS_WRITE && !(region->flags & REGION_SHARED))
        outcome = page_copy_on_write(region, page, entry);
    space->resident += entry_is_resident(*entry) - was_resident;
    return outcome;
}

enum fault_outcome fault_populate(struct address_space *space, vaddr_t start, vaddr_t end)
{
    enum fault_outcome outcome = FAULT_RESOLVED;
    for (vaddr_t page = start; page < end && outcome == FAULT_RESOLVED; page += PAGE_SIZE) {
        const struct region *region = region_containing(space, page);
        bool needs_copy =
            region && region->protection & PROT_WRITE && !(region->flags & REGION_SHARED);
        outcome = fault_resolve(space, page, needs_copy ? ACCESS_WRITE : ACCESS_READ);
    }
    return outcome;
}

struct region *stack_able_to_reach(const struct address_space *space, vaddr_t address)
{
    vaddr_t page = page_round_down(address);
    if (page < USER_START)
        return NULL;
    struct region *stack = region_from(space, address);
    if (!stack || !(stack->flags & REGION_GROWS_DOWN))
        return NULL;

    const struct region *below = region_previous(stack);
    if (below && below->protection != PROT_NONE && !(below->flags & REGION_GROWS_DOWN) &&
        page - below->end < STACK_GUARD_GAP)
        return NULL; /* too near its neighbour: a large frame could step into it unnoticed */
    if (stack->end - page > space->stack_limit)
        return NULL;
    if (stack->flags & REGION_LOCKED && !space_may_lock(space, stack->start - page))
        return NULL;
    return space_may_grow(space, stack, stack->start - page) ? stack : NULL;
}

struct region *stack_grow_to(struct address_space *space, vaddr_t address)
{
    struct region *stack = stack_able_to_reach(space, address);
    if (stack)
        region_resize(space, stack, page_round_down(address), stack->end);
    return stack;
}
