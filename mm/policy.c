#include "mm/policy.h"

#include "mm/adjusting.h"
#include "mm/copy_on_write.h"
#include "mm/mapping.h"
#include "mm/peek.h"
#include "mm/swap/swap.h"

/* Says whether REGION counts toward RLIMIT_DATA. */
static bool is_data(const struct region *region)
{
    return region->protection & PROT_WRITE &&
           !(region->flags & (REGION_SHARED | REGION_GROWS_DOWN));
}

void policy_count(struct address_space *space, const struct region *region, int sign)
{
    uint32_t size = sign * (region->end - region->start);
    space->policy.used.total += size;
    if (is_data(region))
        space->policy.used.data += size;
    if (region->policy & POLICY_LOCKED)
        space->policy.used.locked += size;
}

static bool fits(uint32_t used, uint32_t more, uint32_t limit)
{
    return (uint64_t)used + more <= limit;
}

/* Linux's default: all regions together may exceed RAM and swap, but no single one may. */
static bool machine_could_hold(const struct region *model, uint32_t size)
{
    return !(model->policy & POLICY_CHARGED) || size / PAGE_SIZE <= frames_total + swap_slots_total;
}

bool policy_allows_growth(const struct address_space *space, const struct region *model,
                          uint32_t size)
{
    const struct space_policy *policy = &space->policy;
    if (!fits(policy->used.total, size, policy->limit.total))
        return false;
    if (is_data(model) && !fits(policy->used.data, size, policy->limit.data))
        return false;
    return machine_could_hold(model, size);
}

bool policy_allows_stack(const struct address_space *space, const struct region *stack,
                         uint32_t size)
{
    if (stack->policy & POLICY_LOCKED && !policy_allows_lock(space, size))
        return false;
    return policy_allows_growth(space, stack, size);
}

bool policy_allows_lock(const struct address_space *space, uint32_t size)
{
    return fits(space->policy.used.locked, size, space->policy.limit.locked);
}

bool policy_allows_heap(const struct address_space *space, uint32_t size)
{
    return size + space->policy.file_data_size <= space->policy.limit.data;
}

static bool will_be_locked(const struct address_space *space, const struct map_request *request)
{
    return request->flags & MAP_LOCKED || space->policy.lock_future;
}

int policy_check_locking(const struct address_space *space, const struct map_request *request)
{
    if (request->flags & MAP_LOCKED && space->policy.limit.locked == 0)
        return -EPERM;
    if (will_be_locked(space, request) && !policy_allows_lock(space, request->length))
        return -EAGAIN;
    return 0;
}

void policy_charge(struct region *region)
{
    if (region->protection & PROT_WRITE && !(region->flags & REGION_SHARED) &&
        !(region->policy & POLICY_NO_RESERVE))
        region->policy |= POLICY_CHARGED;
}

static uint32_t bytes_mapped(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    uint32_t bytes = 0;
    for (const struct region *region = region_from(space, start); region && region->start < end;
         region = region_next(region))
        bytes += MIN(end, region->end) - MAX(start, region->start);
    return bytes;
}

bool policy_admit(const struct address_space *space, const struct map_request *request,
                  struct region *region)
{
    region->policy = (request->flags & MAP_NORESERVE ? POLICY_NO_RESERVE : 0) |
                     (request->never_write ? POLICY_NEVER_WRITE : 0) |
                     (will_be_locked(space, request) ? POLICY_LOCKED : 0);
    policy_charge(region);
    /* What the region replaces does not count. */
    return policy_allows_growth(space, region, request->length) ||
           policy_allows_growth(space, region,
                                request->length - bytes_mapped(space, region->start, region->end));
}

void policy_populate(struct address_space *space, const struct map_request *request,
                     const struct region *region)
{
    if ((request->flags & (MAP_POPULATE | MAP_NONBLOCK)) == MAP_POPULATE ||
        (region->policy & POLICY_LOCKED && !(space->policy.lock_future & MCL_ONFAULT)))
        memory_populate(space, region->start, region->end); /* mmap succeeds even if this fails */
}

/* Linux leaves the pages of such a region for the child to touch again. */
static bool was_never_writable_copy(const struct region *region)
{
    return region->backing && !(region->policy & (POLICY_CHARGED | POLICY_NO_RESERVE));
}

bool policy_passes_pages_on(const struct region *region)
{
    return !(region->policy & (POLICY_DONT_FORK | POLICY_WIPE_ON_FORK)) &&
           !was_never_writable_copy(region);
}

/* A loader or a debugger may have written to a read-only REGION. The file lacks those pages. */
static bool share_changed_pages(struct address_space *parent, struct address_space *child,
                                const struct region *region)
{
    for_each_page_with_frame (page, parent, region->start, region->end) {
        bool is_changed =
            pte_frame(page_lookup(parent, page)) != region_backing_frame(region, page);
        if (is_changed && !cow_share_pages(parent, child, region, page, page + PAGE_SIZE))
            return false;
    }
    return true;
}

/* Shares those pages of REGION that the child needs, and that space_fork has passed over. */
static bool share_other_pages(struct address_space *parent, struct address_space *child,
                              const struct region *region)
{
    if (parent->policy.has_patched_pages && was_never_writable_copy(region) &&
        !share_changed_pages(parent, child, region))
        return false;
    return !parent->swapped || region->policy & POLICY_WIPE_ON_FORK ||
           swap_share_pages(parent, child, region);
}

bool policy_finish_fork(struct address_space *parent, struct address_space *child)
{
    child->policy.limit = parent->policy.limit;
    child->policy.file_data_size = parent->policy.file_data_size;
    child->policy.has_patched_pages = parent->policy.has_patched_pages;
    for_each_region (region, parent) {
        if (region->policy & POLICY_DONT_FORK) {
            if (region_remove_range(child, region->start, region->end) != 0)
                return false;
        } else if (!machine_could_hold(region, region->end - region->start) ||
                   !share_other_pages(parent, child, region)) {
            return false;
        }
    }
    if (child->policy.used.locked)
        memory_unlock_all(child);
    return true;
}
