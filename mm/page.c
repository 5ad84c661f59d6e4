#include "mm/page.h"

#include "mm/swap/hooks.h"

paddr_t zero_frame;

/* The table entry that gives FRAME to a program. These tables cannot forbid reading or executing
 * a page that allows anything else. */
static pte_t entry_for(paddr_t frame, int protection)
{
    if (protection == PROT_NONE)
        return frame;
    return frame | PTE_PRESENT | PTE_USER | (protection & PROT_WRITE ? PTE_WRITABLE : 0);
}

/* Says whether the page with this ENTRY takes up RAM. The shared frame of zeros does not count. */
static bool takes_up_ram(pte_t entry)
{
    return pte_has_frame(entry) && pte_frame(entry) != zero_frame;
}

/* Sets the ENTRY of PAGE to VALUE, and releases the frame that it named before. */
static inline void replace_entry(struct address_space *space, vaddr_t page, pte_t *entry,
                                 pte_t value)
{
    pte_t old = *entry;
    page_entry_set(entry, page, value);
    if (swap_is_on)
        swap_note_entry(space, page, old);
    if (pte_has_frame(old))
        frame_release(pte_frame(old));
    space->resident += takes_up_ram(value) - takes_up_ram(old);
    space->most_resident = MAX(space->most_resident, space->resident);
}

bool page_map(struct address_space *space, vaddr_t page, paddr_t frame, int protection)
{
    ASSERT(page_offset(page) == 0 && page < KERNEL_BASE && frame != NO_FRAME);
    ASSERT(frame != zero_frame || !(protection & PROT_WRITE));
    pte_t *entry = page_entry(space->directory, page);
    if (!entry && !(entry = page_entry_create(space->directory, page))) {
        frame_release(frame);
        return false;
    }
    replace_entry(space, page, entry, entry_for(frame, protection));
    return true;
}

void page_protect(struct address_space *space, vaddr_t page, int protection)
{
    pte_t *entry = page_entry(space->directory, page);
    ASSERT(entry && pte_has_frame(*entry));
    pte_t old = *entry;
    page_entry_set(entry, page, entry_for(pte_frame(old), protection));
    if (swap_is_on)
        swap_note_entry(space, page, old);
}

void page_unmap_range(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for_each_page_with_frame (page, space, start, end)
        replace_entry(space, page, page_entry(space->directory, page), 0);
    if (swap_is_on)
        swap_forget_pages(space, start, end);
}
