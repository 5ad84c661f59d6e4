/* A region is a run of pages that a program may use, all in the same way. It takes no RAM for
 * them: a page gets its frame when it is first touched (fault.c). */
#pragma once

#include <linux/errno.h>
#include <linux/mman.h>

#include "lib/tree.h"
#include "mm/backing.h"

#define REGION_LIMIT 65530 /* Linux's vm.max_map_count */

/* What a region is for. Reports show it. Two regions of different kinds never merge, and when
 * memory runs out, a process that is killed keeps its stack for the report. */
enum region_kind {
    KIND_CODE,
    KIND_RODATA,
    KIND_DATA,
    KIND_BSS,
    KIND_HEAP,
    KIND_LIBRARY,
    KIND_MAPPING,
    KIND_STACK,
};

enum region_flag {
    REGION_SHARED = 1 << 0,     /* writes reach the backing; without it, they go to a copy */
    REGION_GROWS_DOWN = 1 << 1, /* a touch just below the region extends it */
};

struct region {
    struct tree_node node;   /* among the regions of its address space, in order of address */
    vaddr_t start, end;      /* whole pages; END is the first address past the region */
    uint8_t protection;      /* PROT_READ, PROT_WRITE and PROT_EXEC */
    uint8_t flags;           /* of enum region_flag */
    uint8_t kind;            /* an enum region_kind */
    uint8_t policy;          /* for policy.c */
    struct backing *backing; /* NULL if the pages start as zeros */
    uint32_t first_index;    /* the page of the backing that is seen at START */
    uint32_t lowest, highest, largest_gap; /* for region_gap.c */
};

/* The page of the backing that is seen at ADDRESS. */
static inline uint32_t region_index(const struct region *region, vaddr_t address)
{
    return region->first_index + (address - region->start) / PAGE_SIZE;
}

/* Finding regions: region_search.c. Each gives NULL if there is no such region. */

/* The first region that ends above ADDRESS. */
struct region *region_from(const struct address_space *space, vaddr_t address);

/* The region that ADDRESS lies in. */
struct region *region_containing(const struct address_space *space, vaddr_t address);

/* The regions just above and just below REGION. */
struct region *region_next(const struct region *region);
struct region *region_previous(const struct region *region);

#define for_each_region(region, space) \
    for (struct region * (region) = region_from(space, 0); (region); (region) = region_next(region))

/* Says whether no region has any address from START to END. */
bool range_is_free(const struct address_space *space, vaddr_t start, vaddr_t end);

/* Finding free addresses: region_gap.c. */

/* Where free addresses end below REGION. A stack keeps a guard gap beneath it. */
vaddr_t region_floor(const struct region *region);

/* The lowest address from MMAP_BASE up with SIZE free bytes, or 0. */
vaddr_t region_find_gap(const struct address_space *space, uint32_t size);

/* The tree calls this to record the largest gap under NODE, so that the search can skip ahead. */
void region_record_gaps(struct tree_node *node);

/* Changing regions: region.c. Those that return int give 0 or a negated errno. */

/* Adds a copy of MODEL in place of whatever it overlaps. If it fails, nothing has changed. */
int region_add(struct address_space *space, const struct region *model);

/* Removes all from START to END, with its frames, and cuts the regions at the two edges. */
int region_remove_range(struct address_space *space, vaddr_t start, vaddr_t end);

/* Gives REGION new bounds, which overlap no other region. */
void region_resize(struct address_space *space, struct region *region, vaddr_t start, vaddr_t end);

/* Cuts REGION in two at ADDRESS, and returns the upper part, or NULL. */
struct region *region_split(struct address_space *space, struct region *region, vaddr_t address);

/* Joins REGION with each neighbour that is just like it. This may free REGION. */
void region_merge(struct address_space *space, struct region *region);

/* Says whether ABOVE goes on exactly as BELOW would, if their kinds are left aside. */
bool region_continues(const struct region *below, const struct region *above);
