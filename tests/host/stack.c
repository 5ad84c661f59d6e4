/* The stack grows on demand to its limit, and keeps its distance from what lies below. */
#include "check.h"
#include "machine.h"
#include "mm/frame.h"
#include "mm/mapping.h"
#include "mm/user_copy.h"

static void map_page(struct address_space *space, vaddr_t address, int flags)
{
    struct map_request request = {.address = address,
                                  .length = PAGE_SIZE,
                                  .protection = PROT_READ | PROT_WRITE,
                                  .flags = MAP_PRIVATE | MAP_FIXED | flags};
    CHECK(!memory_place(space, &request) && !memory_map(space, &request));
}

static enum fault_outcome push_at(struct address_space *space, vaddr_t address)
{
    return machine_access(space, address, ACCESS_WRITE, &(uint32_t){1});
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    machine_init(16 * MB);
    struct address_space *space = space_create();
    space_activate(space);
    map_page(space, STACK_TOP - PAGE_SIZE, MAP_GROWSDOWN);
    space->stack_limit = (2 + random_below(2000)) * PAGE_SIZE;
    vaddr_t lowest = STACK_TOP - space->stack_limit;

    uint32_t free_before = frames_free;
    CHECK(push_at(space, lowest - 4) == FAULT_UNMAPPED);
    CHECK(push_at(space, lowest) == FAULT_RESOLVED);
    CHECK(free_before - frames_free == 2); /* one page and its table, none in between */

    space->stack_limit = UINT32_MAX;
    map_page(space, lowest - 2 * PAGE_SIZE - STACK_GUARD_GAP, 0);
    CHECK(push_at(space, lowest - PAGE_SIZE - 4) == FAULT_UNMAPPED);
    CHECK(push_at(space, lowest - PAGE_SIZE) == FAULT_RESOLVED);

    char bytes[8];
    CHECK(space_read(space, bytes, STACK_TOP - 8, 8) == FAULT_RESOLVED);
    CHECK(space_read(space, bytes, STACK_TOP - 4, 8) == FAULT_UNMAPPED);
    CHECK(space_write(space, UINT32_MAX - 3, bytes, 8) == FAULT_UNMAPPED);
}
