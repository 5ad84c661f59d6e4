#include "mm/user_copy.h"

#include "lib/events.h"
#include "lib/string.h"
#include "mm/page.h"

/* Does what the CPU and a page fault would do for one ACCESS to ADDRESS. On success, *BYTE is the
 * kernel's own pointer to that byte. */
static enum fault_outcome translate(struct address_space *space, vaddr_t address,
                                    enum access access, char **byte)
{
    pte_t entry = page_lookup(space, address);
    if (pte_state(entry) != PAGE_RESIDENT || (access == ACCESS_WRITE && !(entry & PTE_WRITABLE))) {
        event_copy_faults(space, address, access == ACCESS_WRITE);
        enum fault_outcome outcome = fault_resolve(space, address, access);
        event_fault_ends(outcome);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        entry = page_lookup(space, address);
        ASSERT(pte_state(entry) == PAGE_RESIDENT);
    }
    *page_entry(space->directory, address) |= PTE_ACCESSED | (access == ACCESS_WRITE) * PTE_DIRTY;
    *byte = physical_to_kernel(pte_frame(entry) + page_offset(address));
    return FAULT_RESOLVED;
}

/* Copies SIZE bytes between USER and KERNEL. It goes a page at a time, because pages that are
 * neighbours may have frames that are far apart. */
static enum fault_outcome copy(struct address_space *space, vaddr_t user, char *kernel, size_t size,
                               enum access access)
{
    if (size > 0 && !is_user_range(user, size))
        return FAULT_UNMAPPED;
    for (size_t count; size > 0; user += count, kernel += count, size -= count) {
        char *bytes;
        enum fault_outcome outcome = translate(space, user, access, &bytes);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        count = MIN(size, PAGE_SIZE - page_offset(user));
        if (access == ACCESS_WRITE)
            memcpy(bytes, kernel, count);
        else
            memcpy(kernel, bytes, count);
    }
    return FAULT_RESOLVED;
}

enum fault_outcome space_read(struct address_space *space, void *to, vaddr_t from, size_t size)
{
    return copy(space, from, to, size, ACCESS_READ);
}

enum fault_outcome space_write(struct address_space *space, vaddr_t to, const void *from,
                               size_t size)
{
    return copy(space, to, (char *)from, size, ACCESS_WRITE);
}
