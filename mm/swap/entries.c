/* What munmap, fork and mremap do with pages that are on the disk. None of them is read back. */
#include "mm/swap/resident.h"

vaddr_t swap_next_page(const struct address_space *space, vaddr_t page, vaddr_t end)
{
    while (space->swapped && page < end) {
        const pte_t *entry = page_entry(space->directory, page);
        if (entry && pte_state(*entry) == PAGE_SWAPPED_OUT)
            return page;
        page += entry ? PAGE_SIZE : TABLE_SPAN - page % TABLE_SPAN;
    }
    return end;
}

void swap_forget_pages(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for_each_swapped_page (page, space, start, end) {
        pte_t *entry = page_entry(space->directory, page);
        slot_release(pte_slot(*entry));
        space->swapped--;
        *entry = 0;
    }
}

bool swap_share_pages(struct address_space *parent, struct address_space *child,
                      const struct region *region)
{
    for_each_swapped_page (page, parent, region->start, region->end) {
        pte_t *entry = page_entry_create(child->directory, page);
        if (!entry)
            return false;
        if (pte_state(*entry) != PAGE_UNTOUCHED)
            continue; /* the two shared its frame already, and lost it together */
        *entry = pte_for_slot(slot_hold(pte_slot(page_lookup(parent, page))));
        child->swapped++;
    }
    return true;
}

/* resident_visit looks for a private frame at one address only. So a page that shares its frame
 * with another process gets a copy before it moves. */
static bool unshare(struct address_space *space, vaddr_t page)
{
    const struct resident *resident = resident_of(pte_frame(page_lookup(space, page)));
    if (resident->state == NOT_RESIDENT || resident->backing ||
        !frame_is_shared(resident_frame(resident)))
        return true;
    return fault_supply_page(space, region_containing(space, page), page, ACCESS_WRITE) ==
           FAULT_RESOLVED;
}

bool swap_prepare_move(struct address_space *space, vaddr_t from, vaddr_t to, uint32_t size)
{
    for_each_page_with_frame (page, space, from, from + size)
        if (swap_should_stop() || !unshare(space, page))
            return false;
    for_each_swapped_page (page, space, from, from + size)
        if (!page_entry_create(space->directory, to + (page - from)))
            return false;
    return true;
}

void swap_move_pages(struct address_space *space, vaddr_t from, vaddr_t to, uint32_t size)
{
    for_each_swapped_page (page, space, from, from + size) {
        pte_t *entry = page_entry(space->directory, page);
        *page_entry(space->directory, to + (page - from)) = pte_for_slot(pte_slot(*entry));
        *entry = 0;
    }
}
