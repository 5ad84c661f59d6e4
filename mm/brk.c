/* The break is the end of the heap. It moves by bytes, but the heap's region by whole pages. */
#include "mm/mapping.h"

/* Adds pages of zeros to the heap. The new region merges with the one that the heap has. */
static bool heap_grow(struct address_space *space, vaddr_t old_end, vaddr_t new_end)
{
    /* One free page stays between the heap and whatever lies above it. */
    const struct region *above = region_from(space, old_end);
    if (above && new_end + PAGE_SIZE > region_floor(above))
        return false;

    struct map_request request = {
        .address = old_end,
        .length = new_end - old_end,
        .protection = PROT_READ | PROT_WRITE,
        .flags = MAP_PRIVATE | MAP_FIXED,
        .kind = KIND_HEAP,
    };
    return memory_place(space, &request) == 0 && memory_map(space, &request) == 0;
}

/* Gives the heap's top pages back. It fails if the program has unmapped them itself. */
static bool heap_shrink(struct address_space *space, vaddr_t old_end, vaddr_t new_end)
{
    return !range_is_free(space, new_end, old_end) &&
           region_remove_range(space, new_end, old_end) == 0;
}

vaddr_t memory_brk(struct address_space *space, vaddr_t requested)
{
    vaddr_t old_end = page_round_up(space->program_break), new_end = page_round_up(requested);

    if (requested < space->break_start || requested > KERNEL_BASE)
        return space->program_break;
    if (!policy_allows_heap(space, requested - space->break_start))
        return space->program_break;
    if (new_end > old_end && !heap_grow(space, old_end, new_end))
        return space->program_break;
    if (new_end < old_end && !heap_shrink(space, old_end, new_end))
        return space->program_break;
    space->program_break = requested;
    return requested;
}
