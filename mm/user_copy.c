#include "mm/user_copy.h"

#include "lib/string.h"
#include "mm/address_space.h"
#include "mm/mmu.h"

/* Sets *FRAME to the frame behind ADDRESS, by one of the rules below. */
typedef enum fault_outcome frame_finder(struct address_space *space, vaddr_t address,
                                        enum access access, paddr_t *frame);

static inline enum fault_outcome as_program(struct address_space *space, vaddr_t address,
                                            enum access access, paddr_t *frame)
{
    pte_t needed = PTE_PRESENT | PTE_USER | (access == ACCESS_WRITE ? PTE_WRITABLE : 0);
    pte_t *entry = page_entry(space->directory, address);
    if (!entry || (*entry & needed) != needed) {
        enum fault_outcome outcome = fault_resolve(space, address, access);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        entry = page_entry(space->directory, address);
    }
    *frame = pte_frame(*entry);
    return FAULT_RESOLVED;
}

static enum fault_outcome as_onlooker(struct address_space *space, vaddr_t address,
                                      enum access access, paddr_t *frame)
{
    (void)access;
    const pte_t *entry = page_entry(space->directory, address);
    if (entry && *entry) {
        *frame = pte_frame(*entry);
        return FAULT_RESOLVED;
    }
    const struct region *region = region_containing(space, address);
    *frame = zero_frame;
    if (!region)
        return stack_able_to_reach(space, address) ? FAULT_RESOLVED : FAULT_UNMAPPED;
    struct backing *backing = region->backing;
    if (backing && !backing->operations->has_page(backing, region_index(region, address)))
        return FAULT_PAST_END;
    /* Not get_page, which would give a frame to a page that was never written. */
    *frame = region_backing_frame(region, address) ?: zero_frame;
    return FAULT_RESOLVED;
}

static enum fault_outcome by_force(struct address_space *space, vaddr_t address, enum access access,
                                   paddr_t *frame)
{
    struct region *region = region_containing(space, address);
    if (!region && !(region = stack_grow_to(space, address)))
        return FAULT_UNMAPPED;
    if (region->flags & REGION_SHARED && !(region->protection & PROT_WRITE))
        return FAULT_FORBIDDEN;
    if (region->backing && !(region->flags & REGION_SHARED))
        region->flags |= REGION_CHARGED; /* it now has a page of its own, which fork must pass on */
    enum fault_outcome outcome = fault_supply_page(space, region, page_round_down(address), access);
    return outcome == FAULT_RESOLVED ? as_onlooker(space, address, access, frame) : outcome;
}

/* One direction and one rule; each caller passes constants, so the compiler specialises it. */
struct transfer {
    enum access access;
    frame_finder *find_frame;
};

static inline enum fault_outcome copy(struct address_space *space, vaddr_t user, char *kernel,
                                      size_t size, struct transfer transfer)
{
    if (size && !is_user_range(user, size))
        return FAULT_UNMAPPED;
    while (size) {
        paddr_t frame;
        enum fault_outcome outcome = transfer.find_frame(space, user, transfer.access, &frame);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        char *bytes = physical_to_kernel(frame + page_offset(user));
        size_t count = MIN(size, PAGE_SIZE - page_offset(user));
        if (transfer.access == ACCESS_WRITE)
            memcpy(bytes, kernel, count);
        else
            memcpy(kernel, bytes, count);
        user += count;
        kernel += count;
        size -= count;
    }
    return FAULT_RESOLVED;
}

enum fault_outcome space_read(struct address_space *space, void *to, vaddr_t from, size_t size)
{
    return copy(space, from, to, size, (struct transfer){ACCESS_READ, as_program});
}

enum fault_outcome space_write(struct address_space *space, vaddr_t to, const void *from,
                               size_t size)
{
    return copy(space, to, (char *)from, size, (struct transfer){ACCESS_WRITE, as_program});
}

bool space_peek(struct address_space *space, void *to, vaddr_t from, size_t size)
{
    return copy(space, from, to, size, (struct transfer){ACCESS_READ, as_onlooker}) ==
           FAULT_RESOLVED;
}

enum fault_outcome space_poke(struct address_space *space, vaddr_t to, const void *from,
                              size_t size)
{
    return copy(space, to, (char *)from, size, (struct transfer){ACCESS_WRITE, by_force});
}
