/* Writing to pages that the program itself may only read, as a loader or a debugger must. */
#include "lib/string.h"
#include "mm/page.h"
#include "mm/user_copy.h"

static enum fault_outcome prepare_for_poke(struct address_space *space, vaddr_t address)
{
    const struct region *region = region_containing(space, address);
    if (!region && !(region = stack_grow_to(space, address)))
        return FAULT_UNMAPPED;
    if (region->flags & REGION_SHARED && !(region->protection & PROT_WRITE))
        return FAULT_FORBIDDEN;
    space->policy.has_patched_pages |= !(region->protection & PROT_WRITE);
    return fault_supply_page(space, region, page_round_down(address), ACCESS_WRITE);
}

enum fault_outcome space_poke(struct address_space *space, vaddr_t to, const void *from,
                              size_t size)
{
    if (size > 0 && !is_user_range(to, size))
        return FAULT_UNMAPPED;
    for (size_t count; size > 0; to += count, from = (const char *)from + count, size -= count) {
        enum fault_outcome outcome = prepare_for_poke(space, to);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        count = MIN(size, PAGE_SIZE - page_offset(to));
        pte_t *entry = page_entry(space->directory, to);
        memcpy(physical_to_kernel(pte_frame(*entry) + page_offset(to)), from, count);
        *entry |= PTE_DIRTY;
    }
    return FAULT_RESOLVED;
}
