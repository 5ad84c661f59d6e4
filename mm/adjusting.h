/* The calls that change or ask about memory that is already mapped, with Linux's results. Those
 * that return int give 0 or a negated errno. */
#pragma once

#include "mm/mapping.h"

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

/* Supplies every page from START to END before its first touch, up to the first failure. */
enum fault_outcome memory_populate(struct address_space *space, vaddr_t start, vaddr_t end);

/* Supplies, as far as it can, the locked pages from START to END. */
void memory_supply_locked(struct address_space *space, vaddr_t start, vaddr_t end);

int memory_lock(struct address_space *space, vaddr_t start, uint32_t length, int flags);
int memory_unlock(struct address_space *space, vaddr_t start, uint32_t length);
int memory_lock_all(struct address_space *space, int flags);
int memory_unlock_all(struct address_space *space);

/* Pages FIRST up to END of a backing. */
struct backing_span {
    struct backing *backing;
    uint32_t first, end;
    bool with_private_copies;
};

/* Takes away every page that shows a SPAN which its backing is about to lose. */
void memory_forget_span(struct address_space *space, const struct backing_span *span);
