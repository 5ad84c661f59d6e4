/* Finds free addresses between regions, in logarithmic time. Each region records, for itself and
 * all regions under it in the tree, the lowest and highest address and the largest gap. */
#include "mm/address_space.h"

static struct region *region_of(const struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct region, node) : NULL;
}

static uint32_t gap_between(vaddr_t below, vaddr_t above)
{
    return above > below ? above - below : 0;
}

vaddr_t region_floor(const struct region *region)
{
    uint32_t guard = region->flags & REGION_GROWS_DOWN ? STACK_GUARD_GAP : 0;
    return region->start - MIN(guard, region->start);
}

void region_record_gaps(struct tree_node *node)
{
    struct region *region = CONTAINER_OF(node, struct region, node);
    const struct region *left = region_of(node->child[LEFT]);
    const struct region *right = region_of(node->child[RIGHT]);
    vaddr_t floor = region_floor(region);
    uint32_t left_gap = 0, right_gap = 0;

    if (left)
        left_gap = MAX(left->largest_gap, gap_between(left->highest, floor));
    if (right)
        right_gap = MAX(right->largest_gap, gap_between(region->end, right->lowest));
    region->lowest = left ? left->lowest : floor;
    region->highest = right ? right->highest : region->end;
    region->largest_gap = MAX(left_gap, right_gap);
}

/* Moves *CANDIDATE up past the regions under NODE until SIZE bytes fit before one of them. */
static bool find_gap_under(const struct tree_node *node, vaddr_t *candidate, uint32_t size)
{
    for (; node; node = node->child[RIGHT]) {
        const struct region *region = region_of(node);
        if (region->highest <= *candidate)
            return false;
        if (region->largest_gap < size && gap_between(*candidate, region->lowest) < size) {
            *candidate = region->highest;
            return false;
        }
        if (find_gap_under(node->child[LEFT], candidate, size) ||
            gap_between(*candidate, region_floor(region)) >= size)
            return true;
        *candidate = MAX(*candidate, region->end);
    }
    return false;
}

vaddr_t region_find_gap(const struct address_space *space, uint32_t size)
{
    vaddr_t candidate = MMAP_BASE;
    find_gap_under(space->regions.root, &candidate, size);
    return is_user_range(candidate, size) ? candidate : 0;
}
