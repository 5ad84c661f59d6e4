/* An address space is the regions that a program may use, and the page tables for the pages that
 * it has touched. */
#pragma once

#include "lib/list.h"
#include "mm/frame.h"
#include "mm/page_table.h"
#include "mm/policy.h"
#include "mm/region.h"

struct address_space {
    struct list link; /* in all_spaces */
    pte_t *directory;
    struct tree regions;
    uint32_t region_count;
    unsigned users; /* processes; there are two between a vfork and its exec */

    vaddr_t break_start, program_break; /* the heap's two ends; the break need not be aligned */
    uint32_t stack_limit;               /* in bytes */
    uint32_t resident, most_resident;   /* pages that take up RAM; page.c counts them */
    uint32_t swapped;                   /* pages that are on the swap disk */
    struct space_policy policy;
};

extern struct list all_spaces;

/* An empty space with one user and no limits, or NULL. */
struct address_space *space_create(void);

/* A space with the same contents as PARENT, or NULL. No page is copied yet (copy_on_write.h). */
struct address_space *space_fork(struct address_space *parent);

/* Removes a user from SPACE. The last one frees it, and the CPU must not be using it then. */
void space_release(struct address_space *space);

/* Makes the CPU use SPACE, or with NULL the kernel's gigabyte alone. */
void space_activate(const struct address_space *space);
