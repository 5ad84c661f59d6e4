/* Finds regions in the tree, in logarithmic time. */
#include "mm/address_space.h"

/* The region that holds NODE, which may be NULL. */
static struct region *region_of(const struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct region, node) : NULL;
}

struct region *region_from(const struct address_space *space, vaddr_t address)
{
    struct region *found = NULL;
    for (struct tree_node *node = space->regions.root; node;) {
        if (region_of(node)->end > address) {
            found = region_of(node);
            node = node->child[LEFT];
        } else {
            node = node->child[RIGHT];
        }
    }
    return found;
}

struct region *region_containing(const struct address_space *space, vaddr_t address)
{
    struct region *region = region_from(space, address);
    return region && region->start <= address ? region : NULL;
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
