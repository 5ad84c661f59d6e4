/* A resident is a frame that holds a program's own data, and so is no file's. After fork, and in
 * shared memory, several table entries name the same frame. They all lose it together. */
#pragma once

#include "mm/swap/replacement.h"
#include "mm/swap/slots.h"

enum resident_state {
    NOT_RESIDENT,
    RESIDENT_QUEUED, /* a policy may choose it */
    RESIDENT_KEPT,   /* it must stay, since some process has locked it or runs it as code */
};

struct resident {
    struct candidate candidate;
    struct backing *backing; /* the shared memory that owns the frame; NULL if it is private */
    union {
        uint32_t index; /* of the page in that backing */
        vaddr_t page;   /* a private page's address, which is the same in every process */
    };
    uint32_t slot; /* where it was read from. NO_SLOT if it is new, or started as zeros */
    uint8_t state; /* an enum resident_state */
    /* An entry loses its accessed and dirty bits when it is changed, so they are collected here. */
    bool was_accessed, is_clean;
};

extern struct list resident_queue;

/* Makes a record for each frame. False if RAM is short. */
bool residents_init(void);
void residents_destroy(void);

struct resident *resident_of(paddr_t frame);
paddr_t resident_frame(const struct resident *resident);

static inline struct resident *resident_from(struct candidate *candidate)
{
    return CONTAINER_OF(candidate, struct resident, candidate);
}

/* Says whether the pages of REGION must stay in RAM. */
bool region_keeps_pages(const struct region *region);

/* One table entry that names a resident. */
struct use {
    struct address_space *space;
    vaddr_t page;
    pte_t *entry;
};

/* A reverse mapping: calls VISIT, which may be NULL, for each use of RESIDENT, and counts them. In
 * shared memory it also finds the entries that still name the slot of a page that has returned. */
uint32_t resident_visit(struct resident *resident,
                        void (*visit)(struct resident *resident, struct use use));

/* swap_out.c */

/* How many pages the faulting instruction needs at the same time. The limit gives way to this. */
extern uint32_t pages_needed_together;

/* Swaps out the page that the policy chooses. False if no page can go. */
bool swap_out_victim(void);

/* Swaps out every page that can go. */
void swap_out_all(void);

/* references.c: the stand-in for a policy with which `cutaway swap` finds the optimum. */
extern const struct replacement_policy references_policy;
extern uint32_t references_time; /* the number of pages that have joined the queue */

/* Runs before a page gets a frame, while that policy is in use. */
void references_before_fault(void);
