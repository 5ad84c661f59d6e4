/* Page faults: how a promised page becomes a real one. */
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

/* Stands in, read-only, for every zero-filled page that has been read but never written. */
extern paddr_t zero_frame;

/* False if RAM is short. */
bool fault_init(void);

/* Makes the page at ADDRESS accessible, or says why it cannot be. */
enum fault_outcome fault_resolve(struct address_space *space, vaddr_t address, enum access access);

/* The same for a PAGE of REGION, whatever the region's protection. */
enum fault_outcome fault_supply_page(struct address_space *space, const struct region *region,
                                     vaddr_t page, enum access access);

/* Supplies every page from START to END ahead of its first touch, up to the first failure. */
enum fault_outcome fault_populate(struct address_space *space, vaddr_t start, vaddr_t end);

/* The stack that a touch of ADDRESS, which is in no region, would extend; or NULL. */
struct region *stack_able_to_reach(const struct address_space *space, vaddr_t address);

/* Extends that stack, and returns it; or NULL. */
struct region *stack_grow_to(struct address_space *space, vaddr_t address);
