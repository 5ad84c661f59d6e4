#include "mm/peek.h"

#include "lib/string.h"
#include "mm/swap/slots.h"

paddr_t space_frame_seen_at(const struct address_space *space, vaddr_t address)
{
    pte_t entry = page_lookup(space, address);
    if (pte_has_frame(entry))
        return pte_frame(entry);
    if (swap_is_on && (entry = swap_entry_of(space, address)))
        return slot_view(pte_slot(entry));
    const struct region *region = region_containing(space, address);
    if (!region)
        return stack_able_to_reach(space, address) ? zero_frame : NO_FRAME;
    struct backing *backing = region->backing;
    if (backing && !backing->operations->has_page(backing, region_index(region, address)))
        return NO_FRAME;
    /* Not get_page, which would give a frame to a page that was never written. */
    return region_backing_frame(region, address) ?: zero_frame;
}

bool space_peek(const struct address_space *space, void *to, vaddr_t from, size_t size)
{
    if (size > 0 && !is_user_range(from, size))
        return false;
    for (size_t count; size > 0; from += count, to = (char *)to + count, size -= count) {
        paddr_t frame = space_frame_seen_at(space, from);
        if (frame == NO_FRAME)
            return false;
        count = MIN(size, PAGE_SIZE - page_offset(from));
        memcpy(to, physical_to_kernel(frame + page_offset(from)), count);
    }
    return true;
}

uint32_t space_count_resident(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t count = 0;
    for_each_page_with_frame (page, space, start, end)
        count += pte_frame(page_lookup(space, page)) != zero_frame;
    return count;
}

pte_t pte_without_marks(pte_t entry)
{
    return (entry & ~(PTE_RECORDED | PTE_WAS_DIRTY)) | (entry & PTE_WAS_DIRTY ? PTE_DIRTY : 0);
}

struct page_walk page_walk(const struct address_space *space, vaddr_t address)
{
    return (struct page_walk){
        .directory = kernel_to_physical(space->directory),
        .directory_entry = space->directory[address / TABLE_SPAN],
        .table_entry = pte_without_marks(page_lookup(space, address)),
    };
}

paddr_t region_backing_frame(const struct region *region, vaddr_t address)
{
    struct backing *backing = region->backing;
    const paddr_t *place =
        backing ? backing->operations->find_page(backing, region_index(region, address)) : NULL;
    return place && pte_has_frame(*place) ? *place : NO_FRAME;
}

struct region *region_last(const struct address_space *space)
{
    const struct tree_node *node = space->regions.root;
    while (node && node->child[RIGHT])
        node = node->child[RIGHT];
    return node ? CONTAINER_OF(node, struct region, node) : NULL;
}

const char *protection_letters(int protection)
{
    static const char letters[][4] = {"---", "r--", "-w-", "rw-", "--x", "r-x", "-wx", "rwx"};
    return letters[protection];
}
