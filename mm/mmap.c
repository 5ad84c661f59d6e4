/* mmap, munmap and mprotect. */
#include "mm/mapping.h"

#define PROT_ALL (PROT_READ | PROT_WRITE | PROT_EXEC)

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

static bool will_be_locked(const struct address_space *space, const struct map_request *request)
{
    return request->flags & MAP_LOCKED || space->lock_future;
}

int memory_place(const struct address_space *space, struct map_request *request)
{
    uint32_t size = page_round_up(request->length);
    vaddr_t start = request->address;

    if (request->length == 0)
        return -EINVAL;
    if (size == 0)
        return -ENOMEM;
    if (request->first_index + size / PAGE_SIZE < request->first_index)
        return -EOVERFLOW;
    if (space->region_count > REGION_LIMIT)
        return -ENOMEM;
    if (!(request->flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) &&
        !(start = choose_address(space, start, size)))
        return -ENOMEM;
    if (!is_user_range(start, size))
        return -ENOMEM;
    if (page_offset(start))
        return -EINVAL;
    if (start < USER_START)
        return -EPERM;
    if (request->flags & MAP_FIXED_NOREPLACE && !range_is_free(space, start, start + size))
        return -EEXIST;
    if (request->flags & MAP_LOCKED && space->limit.locked == 0)
        return -EPERM;
    if (will_be_locked(space, request) && !space_may_lock(space, size))
        return -EAGAIN;
    request->address = start;
    request->length = size;
    return 0;
}

static void charge_if_writable(struct region *region)
{
    if (region->protection & PROT_WRITE && !(region->flags & (REGION_SHARED | REGION_NO_RESERVE)))
        region->flags |= REGION_CHARGED;
}

static struct region region_for(const struct address_space *space,
                                const struct map_request *request)
{
    struct region region = {
        .start = request->address,
        .end = request->address + request->length,
        .protection = request->protection & PROT_ALL,
        .flags = (request->flags & MAP_SHARED ? REGION_SHARED : 0) |
                 (request->flags & MAP_GROWSDOWN ? REGION_GROWS_DOWN : 0) |
                 (request->flags & MAP_NORESERVE ? REGION_NO_RESERVE : 0) |
                 (request->never_write ? REGION_NEVER_WRITE : 0) |
                 (will_be_locked(space, request) ? REGION_LOCKED : 0),
        .kind = request->kind,
        .backing = request->backing,
        .first_index = request->first_index,
    };
    charge_if_writable(&region);
    return region;
}

static uint32_t bytes_mapped(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t bytes = 0;
    for (const struct region *region = region_from(space, start); region && region->start < end;
         region = region_next(region))
        bytes += MIN(end, region->end) - MAX(start, region->start);
    return bytes;
}

int memory_map(struct address_space *space, const struct map_request *request)
{
    struct region region = region_for(space, request);
    uint32_t size = region_size(&region);

    if (!space_may_grow(space, &region, size) &&
        !space_may_grow(space, &region, size - bytes_mapped(space, region.start, region.end)))
        return -ENOMEM;
    int error = region_add(space, &region);
    if (error)
        return error;
    if ((request->flags & (MAP_POPULATE | MAP_NONBLOCK)) == MAP_POPULATE ||
        (region.flags & REGION_LOCKED && !(space->lock_future & MCL_ONFAULT)))
        fault_populate(space, region.start, region.end); /* a head start, so it may fail */
    return 0;
}

int memory_unmap(struct address_space *space, vaddr_t start, uint32_t length)
{
    if (page_offset(start) || length == 0 || !is_user_range(start, length))
        return -EINVAL;
    return region_remove_range(space, start, start + page_round_up(length));
}

static int set_protection(struct address_space *space, struct region *part, int protection)
{
    if (protection & PROT_WRITE && part->flags & REGION_NEVER_WRITE)
        return -EACCES;
    struct region before = *part;
    part->protection = protection;
    charge_if_writable(part);
    /* The size is the same, so only a limit that newly applies can refuse. */
    if (!space_may_grow(space, part, region_size(part)) &&
        space_may_grow(space, &before, region_size(part)))
        return -ENOMEM;
    return 0;
}

int memory_protect(struct address_space *space, vaddr_t start, uint32_t length, int protection)
{
    vaddr_t end = start + page_round_up(length);
    int grows = protection & (PROT_GROWSDOWN | PROT_GROWSUP);

    if (grows == (PROT_GROWSDOWN | PROT_GROWSUP) || page_offset(start))
        return -EINVAL;
    if (length == 0)
        return 0;
    if (end <= start)
        return -ENOMEM;
    if (protection & ~(PROT_ALL | PROT_SEM | grows))
        return -EINVAL;
    if (grows) { /* "and all of the stack below": how ld.so makes a stack executable */
        const struct region *stack = region_from(space, start);
        if (!stack || stack->start >= end || (grows == PROT_GROWSUP && stack->start > start))
            return -ENOMEM;
        if (grows == PROT_GROWSUP || !(stack->flags & REGION_GROWS_DOWN))
            return -EINVAL;
        start = stack->start;
    }
    int error = region_edit_range(space, start, end, set_protection, protection & PROT_ALL);
    if (!error && protection & PROT_WRITE)
        memory_supply_locked(space, start, end);
    return error;
}
