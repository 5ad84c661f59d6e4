/* Demand paging: a page of a region gets its frame when a page fault shows that it is needed. */
#pragma once

#include "mm/layout.h"

struct address_space;
struct region;

enum access {
    ACCESS_READ,
    ACCESS_WRITE
};

enum fault_outcome {
    FAULT_RESOLVED,
    FAULT_UNMAPPED,  /* the address is in no region */
    FAULT_FORBIDDEN, /* the region does not allow this access */
    FAULT_PAST_END,  /* the region's file has no such page */
    FAULT_NO_MEMORY,
};

/* Makes the page at ADDRESS accessible, or says why it cannot be. */
enum fault_outcome fault_resolve(struct address_space *space, vaddr_t address, enum access access);

/* The second half of that: gives a PAGE of REGION the frame that this ACCESS needs. */
enum fault_outcome fault_supply_page(struct address_space *space, const struct region *region,
                                     vaddr_t page, enum access access);

/* The stack that would grow to hold ADDRESS, which is in no region; or NULL. */
struct region *stack_able_to_reach(const struct address_space *space, vaddr_t address);

/* Extends that stack, and returns it; or NULL. */
struct region *stack_grow_to(struct address_space *space, vaddr_t address);
