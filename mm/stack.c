/* A stack is a region that grows downward when the program touches an address below it. */
#include "mm/address_space.h"

struct region *stack_able_to_reach(const struct address_space *space, vaddr_t address)
{
    vaddr_t page = page_round_down(address);
    if (page < USER_START)
        return NULL; /* these addresses stay unmapped, to catch null pointers */
    struct region *stack = region_from(space, address);
    if (!stack || !(stack->flags & REGION_GROWS_DOWN))
        return NULL;
    ASSERT(address < stack->start);

    const struct region *below = region_previous(stack);
    if (below && below->protection != PROT_NONE && !(below->flags & REGION_GROWS_DOWN) &&
        page - below->end < STACK_GUARD_GAP)
        return NULL; /* too near its neighbour: a large frame could step into it unnoticed */
    if (stack->end - page > space->stack_limit)
        return NULL;
    return policy_allows_stack(space, stack, stack->start - page) ? stack : NULL;
}

struct region *stack_grow_to(struct address_space *space, vaddr_t address)
{
    struct region *stack = stack_able_to_reach(space, address);
    if (stack)
        region_resize(space, stack, page_round_down(address), stack->end);
    return stack;
}
