/* A replacement policy chooses which page leaves RAM. fifo.c, clock.c and aging.c each have one.
 * To add another, write a file like those, and list its policy in swap.c. */
#pragma once

#include "lib/list.h"

/* What a policy sees of a page that is in RAM, and that could be swapped out. */
struct candidate {
    struct list link; /* in the queue. A page joins at the end, and a policy may reorder it */
    uint32_t history; /* for the policy's own use. It is 0 when the page joins */
};

struct replacement_policy {
    const char *name;
    /* Chooses one of the COUNT pages in QUEUE, and leaves it there. COUNT is at least 1. */
    struct candidate *(*choose_victim)(struct list *queue, uint32_t count);
};

extern const struct replacement_policy fifo_policy, clock_policy, aging_policy;
extern const struct replacement_policy *const replacement_policies[]; /* NULL ends it */

/* The page at the front of QUEUE. */
static inline struct candidate *queue_front(const struct list *queue)
{
    return CONTAINER_OF(queue->next, struct candidate, link);
}

/* Takes PAGE out of the list that it is in, and adds it at the end of QUEUE. */
static inline void move_to_end(struct list *queue, struct candidate *page)
{
    list_remove(&page->link);
    list_append(queue, &page->link);
}

/* Says whether PAGE has been used since it came in, or since the last call. It reads and clears the
 * accessed bit in every table entry that names the page's frame. */
bool candidate_take_accessed(struct candidate *page);

/* Says whether PAGE would have to be written to the disk before it could leave. */
bool candidate_is_dirty(struct candidate *page);
