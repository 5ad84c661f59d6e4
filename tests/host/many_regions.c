/* Linux's 65,530 regions: the tree stays shallow, gaps are found, and one more is refused. */
#include "check.h"
#include "machine.h"
#include "mm/adjusting.h"

#define TALLEST_TREE 23 /* an AVL tree of N nodes is under 1.45 log2 N high */

static vaddr_t map_pages(struct address_space *space, uint32_t count, int protection)
{
    struct map_request request = {
        .length = count * PAGE_SIZE, .protection = protection, .flags = MAP_PRIVATE};
    return memory_place(space, &request) || memory_map(space, &request) ? 0 : request.address;
}

static int depth(const struct region *region)
{
    int levels = 0;
    for (const struct tree_node *node = &region->node; node; node = node->parent)
        levels++;
    return levels;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    machine_init(16 * MB);
    uint32_t free_at_start = frames_free;
    struct address_space *space = space_create();

    /* Neighbours differ, so none merge. As on Linux, the test comes before the count goes up. */
    uint32_t made = 0;
    while (map_pages(space, 3, made % 2 ? PROT_READ : PROT_NONE))
        made++;
    CHECK(made == REGION_LIMIT + 1 && space->region_count == made);
    CHECK(memory_unmap(space, MMAP_BASE + PAGE_SIZE, PAGE_SIZE) == -ENOMEM);
    CHECK(memory_protect(space, MMAP_BASE, PAGE_SIZE, PROT_EXEC) == -ENOMEM);

    for (int round = 0; round < 2000; round++) {
        /* Of a narrow gap and a wide one above it, each request takes the lowest that it fits. */
        vaddr_t narrow = MMAP_BASE + random_below(made / 2) * 3 * PAGE_SIZE;
        vaddr_t wide = MMAP_BASE + (made / 2 + 1 + random_below(made / 4)) * 3 * PAGE_SIZE;
        CHECK(!memory_unmap(space, narrow, 3 * PAGE_SIZE) &&
              !memory_unmap(space, wide, 6 * PAGE_SIZE));
        CHECK(map_pages(space, 6, PROT_EXEC) == wide && map_pages(space, 3, PROT_EXEC) == narrow);
    }
    for_each_region (region, space)
        CHECK(depth(region) <= TALLEST_TREE);
    space_release(space);
    CHECK(frames_free == free_at_start);
}
