/* How a program asks for memory and gives it back: brk, mmap and munmap. Those that return int give
 * 0 or a negated errno. The rules are checked in Linux's order, which decides the error. */
#pragma once

#include "mm/page.h"

#define PROT_ALL (PROT_READ | PROT_WRITE | PROT_EXEC)

/* Moves the break to REQUESTED if it can, and returns where the break then is. */
vaddr_t memory_brk(struct address_space *space, vaddr_t requested);

/* The arguments of mmap. */
struct map_request {
    vaddr_t address; /* a hint, or with MAP_FIXED an order; on success, the place chosen */
    uint32_t length;
    int protection, flags;
    struct backing *backing;
    uint32_t first_index;
    bool never_write; /* mprotect must not make it writable */
    enum region_kind kind;
};

/* Checks the address and length of REQUEST, and chooses its place. SPACE does not change yet. */
int memory_place(const struct address_space *space, struct map_request *request);

/* Makes the region for a REQUEST that has been placed. */
int memory_map(struct address_space *space, const struct map_request *request);

/* Removes whatever is mapped in the LENGTH bytes from START. */
int memory_unmap(struct address_space *space, vaddr_t start, uint32_t length);
