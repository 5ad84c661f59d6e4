/* Finds regions and the gaps between them, in logarithmic time. */
#include "mm/address_space.h"

static struct region *region_of(const struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct region, node) : NULL;
}

static uint32_t gap_between(vaddr_t below, vaddr_t above)
{
    return above > below ? above - below : 0;
}

static void summarise(struct tree_node *node)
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

void region_tree_init(struct tree *regions)
{
    *regions = (struct tree){.summarise = summarise};
}

static bool ends_by(const struct tree_node *node, const void *address)
{
    return region_of(node)->end <= *(const vaddr_t *)address;
}

struct region *region_from(const struct address_space *space, vaddr_t address)
{
    return region_of(tree_search(&space->regions, ends_by, &address));
}

struct region *region_containing(const struct address_space *space, vaddr_t address)
{
    struct region *region = region_from(space, address);
    return region && region->start <= address ? region : NULL;
}

struct region *region_last(const struct address_space *space)
{
    const struct region *root = region_of(space->regions.root);
    return root ? region_from(space, root->highest - 1) : NULL;
}

struct region *region_next(const struct region *region)
{
    return region_of(tree_neighbour(&region->node, RIGHT));
}

struct region *region_previous(const struct region *region)
{
    return region_of(tree_neighbour(&region->node, LEFT));
}

bool range_is_free(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    const struct region *region = region_from(space, start);
    return !region || region->start >= end;
}

bool range_is_mapped(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    const struct region *region = region_from(space, start);
    for (; start < end && region && region->start <= start; region = region_next(region))
        start = region->end;
    return start >= end;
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
