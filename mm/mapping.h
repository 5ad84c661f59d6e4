/* The memory system calls, with Linux's results. Those that return int give 0 or a negated errno;
 * each rule is checked in Linux's order, since that decides which error a program sees. */
#pragma once

#include <linux/errno.h>

#include "mm/address_space.h"

/* Moves the break to REQUESTED if it can, and returns where the break then is. */
vaddr_t memory_brk(struct address_space *space, vaddr_t requested);

struct map_request {
    vaddr_t address; /* a hint, or with MAP_FIXED an order; on success, the place chosen */
    uint32_t length;
    int protection, flags;
    struct backing *backing;
    uint32_t first_index;
    bool never_write;
    enum region_kind kind;
};

/* Checks the address and length of REQUEST, and settles its address. Nothing changes yet. */
int memory_place(const struct address_space *space, struct map_request *request);

/* Makes the region of a REQUEST that has been placed. */
int memory_map(struct address_space *space, const struct map_request *request);

int memory_unmap(struct address_space *space, vaddr_t start, uint32_t length);
int memory_protect(struct address_space *space, vaddr_t start, uint32_t length, int protection);

struct remap_request {
    vaddr_t address;     /* on success, where the mapping now is */
    vaddr_t new_address; /* with MREMAP_FIXED */
    uint32_t old_length, new_length;
    int flags;
};

int memory_remap(struct address_space *space, struct remap_request *request);

int memory_advise(struct address_space *space, vaddr_t start, uint32_t length, int advice);
int memory_sync(struct address_space *space, vaddr_t start, uint32_t length, int flags);

/* 1 if PAGE's contents are in RAM, 0 if not, -ENOMEM if it is in no region. */
int memory_in_core(struct address_space *space, vaddr_t page);

/* Supplies, as far as it can, the locked pages from START to END. */
void memory_supply_locked(struct address_space *space, vaddr_t start, vaddr_t end);

int memory_lock(struct address_space *space, vaddr_t start, uint32_t length, int flags);
int memory_unlock(struct address_space *space, vaddr_t start, uint32_t length);
int memory_lock_all(struct address_space *space, int flags);
int memory_unlock_all(struct address_space *space);
