/* mremap resizes or moves a mapping by moving its table entries. No byte is copied, which is why
 * realloc of a large block is cheap. */
#include "mm/adjusting.h"
#include "mm/region_edit.h"
#include "mm/swap/swap.h"

/* Sets *MODEL to the region that the remapped part would be if it stayed where it is. */
static int check_source(struct address_space *space, const struct remap_request *request,
                        struct region *model)
{
    const struct region *region = region_containing(space, request->address);
    uint32_t growth = request->new_length - request->old_length;

    if (!region)
        return -EFAULT;
    if (request->old_length == 0 && !(region->flags & REGION_SHARED))
        return -EINVAL; /* length 0 asks for a second view, which only shared memory can have */
    if (request->old_length > region_run_end(region)->end - request->address)
        return -EFAULT;
    *model = *region;
    model->start = request->address;
    model->end = model->start + request->new_length;
    model->first_index = region_index(region, request->address);
    if (region->backing && region_index(model, model->end) < model->first_index)
        return -EINVAL;
    if (growth && region->policy & POLICY_LOCKED && !policy_allows_lock(space, growth))
        return -EAGAIN;
    if (request->flags & MREMAP_DONTUNMAP)
        growth = request->old_length;
    return !growth || policy_allows_growth(space, region, growth) ? 0 : -ENOMEM;
}

/* Makes the tables that moving SIZE bytes of pages FROM one place TO another will need. */
static bool prepare_tables(struct address_space *space, vaddr_t from, vaddr_t to, uint32_t size)
{
    for_each_page_with_frame (page, space, from, from + size)
        if (!page_entry_create(space->directory, to + (page - from)))
            return false;
    return !swap_is_on || swap_prepare_move(space, from, to, size);
}

/* Moves SIZE bytes of pages FROM their place to the start of TARGET, whose tables are ready. */
static void move_pages(struct address_space *space, vaddr_t from, const struct region *target,
                       uint32_t size)
{
    for_each_page_with_frame (page, space, from, from + size) {
        pte_t entry = page_lookup(space, page);
        paddr_t frame = frame_hold(pte_frame(entry));
        bool is_read_only = pte_state(entry) == PAGE_RESIDENT && !(entry & PTE_WRITABLE);
        page_unmap_range(space, page, page + PAGE_SIZE);
        page_map(space, target->start + (page - from), frame,
                 is_read_only ? PROT_READ : target->protection);
    }
    swap_move_pages(space, from, target->start, size);
}

static int move(struct address_space *space, struct remap_request *request, struct region *model)
{
    bool has_target = request->flags & (MREMAP_FIXED | MREMAP_DONTUNMAP);
    struct map_request place = {
        .address = has_target ? request->new_address : 0,
        .length = request->new_length,
        .flags = request->flags & MREMAP_FIXED ? MAP_FIXED : 0,
    };
    int error = space->region_count + 3 >= REGION_LIMIT ? -ENOMEM : memory_place(space, &place);
    if (error)
        return error;
    model->start = place.address;
    model->end = place.address + place.length;
    if (model->kind == KIND_HEAP || model->kind == KIND_BSS)
        model->kind = KIND_MAPPING;
    if ((error = region_add(space, model)))
        return error;
    if (!prepare_tables(space, request->address, model->start, request->old_length)) {
        region_remove_range(space, model->start, model->end);
        return -ENOMEM;
    }
    move_pages(space, request->address, model, request->old_length);
    if (request->flags & MREMAP_DONTUNMAP)
        memory_unlock(space, request->address, request->old_length);
    else if (request->old_length)
        memory_unmap(space, request->address, request->old_length);
    request->address = model->start;
    return 0;
}

static int cut_to_new_length(struct address_space *space, struct remap_request *request)
{
    uint32_t excess = request->old_length - request->new_length;
    request->old_length = request->new_length;
    return excess ? memory_unmap(space, request->address + request->new_length, excess) : 0;
}

static int remap_to_target(struct address_space *space, struct remap_request *request)
{
    vaddr_t target = request->new_address;
    struct region model;
    int error = 0;

    if (page_offset(target) || !is_user_range(target, request->new_length))
        return -EINVAL;
    if (request->address + request->old_length > target &&
        target + request->new_length > request->address)
        return -EINVAL; /* the two overlap */
    if (request->flags & MREMAP_FIXED)
        error = memory_unmap(space, target, request->new_length);
    if (!error && request->old_length > request->new_length)
        error = cut_to_new_length(space, request);
    if (!error)
        error = check_source(space, request, &model);
    return error ? error : move(space, request, &model);
}

static int grow(struct address_space *space, struct remap_request *request)
{
    struct region model;
    int error = check_source(space, request, &model);
    if (error)
        return error;

    vaddr_t old_end = request->address + request->old_length;
    if (!is_user_range(model.start, request->new_length) ||
        !range_is_free(space, old_end, model.end))
        return request->flags & MREMAP_MAYMOVE ? move(space, request, &model) : -ENOMEM;
    model.first_index = region_index(&model, old_end);
    model.start = old_end;
    return region_add(space, &model);
}

int memory_remap(struct address_space *space, struct remap_request *request)
{
    bool has_target = request->flags & (MREMAP_FIXED | MREMAP_DONTUNMAP);

    if (request->flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP))
        return -EINVAL;
    if (has_target && !(request->flags & MREMAP_MAYMOVE))
        return -EINVAL;
    if (request->flags & MREMAP_DONTUNMAP && request->old_length != request->new_length)
        return -EINVAL;
    request->old_length = page_round_up(request->old_length);
    request->new_length = page_round_up(request->new_length);
    if (page_offset(request->address) || request->new_length == 0)
        return -EINVAL;
    if (!region_containing(space, request->address))
        return -EFAULT;
    if (!has_target && request->new_length <= request->old_length)
        return cut_to_new_length(space, request);
    int error = has_target ? remap_to_target(space, request) : grow(space, request);
    if (!error)
        memory_supply_locked(space, request->address + request->old_length,
                             request->address + request->new_length);
    return error;
}
