#include "mm/address_space.h"

#include "mm/frame.h"
#include "mm/kmalloc.h"
#include "mm/mmu.h"

struct address_space *space_create(void)
{
    struct address_space *space = kmalloc(sizeof *space);
    if (!space)
        return NULL;
    *space = (struct address_space){
        .directory = page_directory_create(),
        .users = 1,
        .limit = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
        .stack_limit = UINT32_MAX,
    };
    if (!space->directory) {
        kfree(space);
        return NULL;
    }
    region_tree_init(&space->regions);
    return space;
}

void space_release(struct address_space *space)
{
    if (--space->users > 0)
        return;
    /* A region at a time, so that the empty gigabytes between them are not searched for tables. */
    for (struct region *region; (region = region_from(space, 0));)
        region_remove_range(space, region->start, region->end);
    page_directory_destroy(space->directory);
    kfree(space);
}

void space_activate(const struct address_space *space)
{
    mmu_use_directory(kernel_to_physical(space ? space->directory : kernel_directory));
}

pte_t region_page_entry(const struct region *region, paddr_t frame)
{
    if (region->protection == PROT_NONE)
        return frame; /* kept, but not present */
    /* Copy-on-write: a private page stays read-only while anyone else uses its frame. */
    bool writable = region->protection & PROT_WRITE &&
                    (region->flags & REGION_SHARED || !frame_is_shared(frame));
    return frame | PTE_PRESENT | PTE_USER | (writable ? PTE_WRITABLE : 0);
}

void space_protect_pages(struct address_space *space, const struct region *region)
{
    pte_t *entry;
    for (vaddr_t page = region->start;
         (entry = page_find_resident(space->directory, &page, region->end)); page += PAGE_SIZE)
        page_set(entry, page, region_page_entry(region, pte_frame(*entry)));
}

static bool share_pages(struct address_space *original, struct address_space *copy,
                        const struct region *region)
{
    pte_t *entry;
    for (vaddr_t page = region->start;
         (entry = page_find_resident(original->directory, &page, region->end)); page += PAGE_SIZE) {
        pte_t *copied = page_entry_create(copy->directory, page);
        if (!copied)
            return false;
        *copied = region_page_entry(region, frame_hold(pte_frame(*entry)));
        copy->resident += entry_is_resident(*entry);
        if (*entry & PTE_WRITABLE)
            page_set(entry, page, *copied);
    }
    return true;
}

/* Linux's default: promise more than there is, but never more than all RAM at one time. */
static bool ram_could_hold(const struct region *model, uint32_t size)
{
    return !(model->flags & REGION_CHARGED) || size / PAGE_SIZE <= frame_total_count();
}

/* Pages that can only be a file's own are left for the child to touch again, as on Linux. */
static bool may_have_private_pages(const struct region *region)
{
    return !region->backing || region->flags & (REGION_CHARGED | REGION_NO_RESERVE);
}

static bool inherit(struct address_space *original, struct address_space *copy,
                    const struct region *region)
{
    if (region->flags & REGION_DONT_FORK)
        return true;
    if (!ram_could_hold(region, region_size(region)))
        return false;
    struct region model = *region;
    model.flags &= ~REGION_LOCKED;
    if (region_add(copy, &model) != 0)
        return false;
    if (region->flags & REGION_WIPE_ON_FORK || !may_have_private_pages(region))
        return true;
    return share_pages(original, copy, region);
}

struct address_space *space_fork(struct address_space *original)
{
    struct address_space *copy = space_create();
    if (!copy)
        return NULL;
    copy->break_start = original->break_start;
    copy->program_break = original->program_break;
    copy->file_data_size = original->file_data_size;
    copy->limit = original->limit;
    copy->stack_limit = original->stack_limit;
    for_each_region (region, original) {
        if (!inherit(original, copy, region)) {
            space_release(copy);
            return NULL;
        }
    }
    return copy;
}

static bool fits(uint32_t used, uint32_t more, uint32_t limit)
{
    return (uint64_t)used + more <= limit;
}

bool space_may_grow(const struct address_space *space, const struct region *model, uint32_t size)
{
    if (!fits(space->used.total, size, space->limit.total))
        return false;
    if (region_is_data(model) && !fits(space->used.data, size, space->limit.data))
        return false;
    return ram_could_hold(model, size);
}

bool space_may_lock(const struct address_space *space, uint32_t size)
{
    return fits(space->used.locked, size, space->limit.locked);
}

uint32_t space_resident_pages(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t count = 0;
    for (pte_t *entry; (entry = page_find_resident(space->directory, &start, end));
         start += PAGE_SIZE)
        count += entry_is_resident(*entry);
    return count;
}

void space_release_pages(struct address_space *space, vaddr_t start, vaddr_t end)
{
    space->most_resident = MAX(space->most_resident, space->resident);
    for (pte_t *entry; (entry = page_find_resident(space->directory, &start, end));
         start += PAGE_SIZE) {
        pte_t old = *entry;
        page_set(entry, start, 0);
        space->resident -= entry_is_resident(old);
        frame_release(pte_frame(old));
    }
}

void space_forget_span(struct address_space *space, const struct backing_span *span)
{
    for_each_region (region, space) {
        uint32_t first = MAX(span->first, region->first_index);
        uint32_t end_index = MIN(span->end, region_index(region, region->end));
        if (region->backing != span->backing || first >= end_index)
            continue;
        vaddr_t page = region->start + (first - region->first_index) * PAGE_SIZE;
        vaddr_t end = page + (end_index - first) * PAGE_SIZE;
        for (pte_t *entry; (entry = page_find_resident(space->directory, &page, end));
             page += PAGE_SIZE)
            if (span->with_private_copies ||
                pte_frame(*entry) == region_backing_frame(region, page))
                space_release_pages(space, page, page + PAGE_SIZE);
    }
}
