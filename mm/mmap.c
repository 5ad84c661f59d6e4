/* mmap and munmap. They only add and remove regions; frames come later, from page faults. */
#include "mm/mapping.h"

/* The hinted address if it is free, else the lowest free one in the mmap area, else 0. */
static vaddr_t choose_address(const struct address_space *space, vaddr_t hint, uint32_t size)
{
    hint = page_round_down(hint);
    if (hint) {
        hint = MAX(hint, USER_START);
        const struct region *above = region_from(space, hint);
        if (is_user_range(hint, size) && (!above || hint + size <= region_floor(above)))
            return hint;
    }
    return region_find_gap(space, size);
}

int memory_place(const struct address_space *space, struct map_request *request)
{
    uint32_t size = page_round_up(request->length);
    bool is_fixed = request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);

    if (request->length == 0)
        return -EINVAL;
    if (request->first_index + size / PAGE_SIZE < request->first_index)
        return -EOVERFLOW;
    if (size == 0 || space->region_count > REGION_LIMIT) /* a size of 0 has wrapped around */
        return -ENOMEM;
    vaddr_t start = is_fixed ? request->address : choose_address(space, request->address, size);
    if ((!is_fixed && start == 0) || !is_user_range(start, size))
        return -ENOMEM;
    if (page_offset(start))
        return -EINVAL;
    if (start < USER_START)
        return -EPERM;
    if (request->flags & MAP_FIXED_NOREPLACE && !range_is_free(space, start, start + size))
        return -EEXIST;
    request->address = start;
    request->length = size;
    return policy_check_locking(space, request);
}

int memory_map(struct address_space *space, const struct map_request *request)
{
    struct region region = {
        .start = request->address,
        .end = request->address + request->length,
        .protection = request->protection & PROT_ALL,
        .flags = (request->flags & MAP_SHARED ? REGION_SHARED : 0) |
                 (request->flags & MAP_GROWSDOWN ? REGION_GROWS_DOWN : 0),
        .kind = request->kind,
        .backing = request->backing,
        .first_index = request->first_index,
    };
    if (!policy_admit(space, request, &region) || region_add(space, &region) != 0)
        return -ENOMEM;
    policy_populate(space, request, &region);
    return 0;
}

int memory_unmap(struct address_space *space, vaddr_t start, uint32_t length)
{
    if (page_offset(start) || length == 0 || !is_user_range(start, length))
        return -EINVAL;
    return region_remove_range(space, start, start + page_round_up(length));
}
