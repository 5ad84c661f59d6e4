/* mprotect changes what a program may do with pages that are already mapped. */
#include "mm/adjusting.h"
#include "mm/region_edit.h"

static int set_protection(struct address_space *space, struct region *part, int protection)
{
    if (protection & PROT_WRITE && part->policy & POLICY_NEVER_WRITE)
        return -EACCES;
    struct region before = *part;
    part->protection = protection;
    policy_charge(part);
    /* The size is the same, so only a limit that newly applies can refuse. */
    if (!policy_allows_growth(space, part, part->end - part->start) &&
        policy_allows_growth(space, &before, part->end - part->start))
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
