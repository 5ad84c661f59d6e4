/* Linux's rules for how much memory a program may have, for locked pages, and for what a child
 * does not inherit. Paging works without any of this, so a first reading can skip every policy_
 * call: those that answer a question usually say yes. */
#pragma once

#include "mm/region.h"

struct map_request;

/* The bits of a region's policy. */
enum region_policy {
    POLICY_NEVER_WRITE = 1 << 0,  /* it shares a file that was opened read-only */
    POLICY_LOCKED = 1 << 1,       /* mlock */
    POLICY_CHARGED = 1 << 2,      /* it is or was privately writable, so RAM was checked for it */
    POLICY_NO_RESERVE = 1 << 3,   /* MAP_NORESERVE: skip that check */
    POLICY_DONT_FORK = 1 << 4,    /* MADV_DONTFORK */
    POLICY_WIPE_ON_FORK = 1 << 5, /* MADV_WIPEONFORK */
};

/* In bytes. As limits, these are RLIMIT_AS, RLIMIT_DATA and RLIMIT_MEMLOCK. */
struct memory_totals {
    uint32_t total, data, locked;
};

struct space_policy {
    struct memory_totals used, limit;
    uint32_t file_data_size; /* the executable's data, which counts with the heap */
    int lock_future;         /* the flags of an mlockall that asked for MCL_FUTURE, or 0 */
    bool has_patched_pages;  /* space_poke has written to a page that is not writable */
};

#define POLICY_WITHOUT_LIMITS ((struct space_policy){.limit = {UINT32_MAX, UINT32_MAX, UINT32_MAX}})

/* Adds REGION to the totals of SPACE (SIGN +1), or takes it out (-1). */
void policy_count(struct address_space *space, const struct region *region, int sign);

/* Each says whether the limits allow SIZE more bytes: of a region like MODEL, of STACK, or of
 * locked memory. */
bool policy_allows_growth(const struct address_space *space, const struct region *model,
                          uint32_t size);
bool policy_allows_stack(const struct address_space *space, const struct region *stack,
                         uint32_t size);
bool policy_allows_lock(const struct address_space *space, uint32_t size);

/* Says whether the limits allow a heap of SIZE bytes in all. */
bool policy_allows_heap(const struct address_space *space, uint32_t size);

/* 0 if REQUEST may lock what it has to lock, or else a negated errno. */
int policy_check_locking(const struct address_space *space, const struct map_request *request);

/* Sets the policy of the REGION that REQUEST is about to add, and says whether it is allowed. */
bool policy_admit(const struct address_space *space, const struct map_request *request,
                  struct region *region);

/* Supplies the pages of the new REGION at once, if REQUEST or a lock asks for that. */
void policy_populate(struct address_space *space, const struct map_request *request,
                     const struct region *region);

/* Notes that REGION has become privately writable, if it has. */
void policy_charge(struct region *region);

/* Says whether fork should share the pages of REGION with the child. */
bool policy_passes_pages_on(const struct region *region);

/* Takes from CHILD what it must not inherit. False if the fork has to fail. */
bool policy_finish_fork(struct address_space *parent, struct address_space *child);
