#include "mm/copy_on_write.h"

#include "lib/string.h"

/* The protection for a page of REGION while its frame has other users too. */
static int protection_while_shared(const struct region *region)
{
    bool must_copy_first = region->protection & PROT_WRITE && !(region->flags & REGION_SHARED);
    return must_copy_first ? PROT_READ : region->protection;
}

int cow_protection(const struct region *region, paddr_t frame)
{
    return frame_is_shared(frame) ? protection_while_shared(region) : region->protection;
}

bool cow_share_pages(struct address_space *parent, struct address_space *child,
                     const struct region *region, vaddr_t start, vaddr_t end)
{
    int protection = protection_while_shared(region);
    for_each_page_with_frame (page, parent, start, end) {
        pte_t entry = page_lookup(parent, page);
        if (!page_map(child, page, frame_hold(pte_frame(entry)), protection))
            return false;
        if (entry & PTE_WRITABLE) /* the parent's next write must fault too */
            page_protect(parent, page, protection);
    }
    return true;
}

enum fault_outcome cow_unshare_page(struct address_space *space, const struct region *region,
                                    vaddr_t page)
{
    ASSERT(!(region->flags & REGION_SHARED));
    paddr_t frame = pte_frame(page_lookup(space, page));
    if (!frame_is_shared(frame)) { /* the other users have gone, so no copy is needed */
        page_protect(space, page, region->protection);
        return FAULT_RESOLVED;
    }
    paddr_t copy = frame_alloc();
    if (copy == NO_FRAME)
        return FAULT_NO_MEMORY;
    memcpy(physical_to_kernel(copy), physical_to_kernel(frame), PAGE_SIZE);
    return page_map(space, page, copy, region->protection) ? FAULT_RESOLVED : FAULT_NO_MEMORY;
}
