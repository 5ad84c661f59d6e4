/* A region is a run of pages that a program may use, all in the same way. It is a promise, not
 * memory: a page gets its frame when it is first touched (fault.c). */
#pragma once

#include <linux/mman.h>

#include "lib/tree.h"
#include "mm/fault.h"
#include "mm/frame.h"

#define REGION_LIMIT 65530 /* Linux's vm.max_map_count */

/* What a region is for. Reports show it; it changes no behaviour. */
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
    REGION_SHARED = 1 << 0,       /* writes reach the backing, and are not copied by fork */
    REGION_GROWS_DOWN = 1 << 1,   /* a touch just below extends it */
    REGION_NEVER_WRITE = 1 << 2,  /* shares a file that was opened read-only */
    REGION_LOCKED = 1 << 3,       /* mlock */
    REGION_CHARGED = 1 << 4,      /* is or was privately writable, so RAM was checked for it */
    REGION_NO_RESERVE = 1 << 5,   /* MAP_NORESERVE: skip that check */
    REGION_DONT_FORK = 1 << 6,    /* MADV_DONTFORK */
    REGION_WIPE_ON_FORK = 1 << 7, /* MADV_WIPEONFORK */
};

/* Where a region's pages come from, if not from zeros. This is all that mm/ knows of files. */
struct backing {
    const struct backing_operations *operations;
};

struct backing_operations {
    /* Sets *FRAME to page number INDEX, which stays the backing's own. */
    enum fault_outcome (*get_page)(struct backing *backing, uint32_t index, enum access access,
                                   paddr_t *frame);
    /* Says whether page number INDEX lies before the backing's end. */
    bool (*has_page)(struct backing *backing, uint32_t index);
    /* The frame that page has now, or NO_FRAME. */
    paddr_t (*find_page)(struct backing *backing, uint32_t index);
    /* Turns pages FIRST up to END back into zeros that take no room. */
    void (*drop_pages)(struct backing *backing, uint32_t first, uint32_t end);
    void (*hold)(struct backing *backing);
    void (*release)(struct backing *backing);
};

struct region {
    struct tree_node node;
    vaddr_t start, end; /* whole pages; END is the first address past the region */
    uint8_t protection; /* PROT_READ, PROT_WRITE, PROT_EXEC */
    uint8_t flags;
    uint8_t kind;
    struct backing *backing; /* NULL for zero-filled memory */
    uint32_t first_index;    /* the page of the backing that is seen at START */

    /* About this region and all below it in the tree, so that a search for a gap can skip them. */
    vaddr_t lowest, highest;
    uint32_t largest_gap;
};

static inline uint32_t region_size(const struct region *region)
{
    return region->end - region->start;
}

/* The page of the backing that is seen at ADDRESS. */
static inline uint32_t region_index(const struct region *region, vaddr_t address)
{
    return region->first_index + (address - region->start) / PAGE_SIZE;
}

/* The frame that REGION's backing has for the page at ADDRESS, or NO_FRAME. */
static inline paddr_t region_backing_frame(const struct region *region, vaddr_t address)
{
    struct backing *backing = region->backing;
    return backing ? backing->operations->find_page(backing, region_index(region, address))
                   : NO_FRAME;
}

/* Where free addresses end below REGION: a stack keeps a guard gap beneath it. */
static inline vaddr_t region_floor(const struct region *region)
{
    uint32_t guard = region->flags & REGION_GROWS_DOWN ? STACK_GUARD_GAP : 0;
    return region->start - MIN(guard, region->start);
}

/* Says whether REGION counts toward RLIMIT_DATA. */
static inline bool region_is_data(const struct region *region)
{
    return region->protection & PROT_WRITE &&
           !(region->flags & (REGION_SHARED | REGION_GROWS_DOWN));
}

static inline const char *protection_letters(int protection)
{
    static const char letters[][4] = {"---", "r--", "-w-", "rw-", "--x", "r-x", "-wx", "rwx"};
    return letters[protection];
}

/* Finding regions and gaps: region_search.c. */

void region_tree_init(struct tree *regions);

/* The first region that ends above ADDRESS, or NULL. */
struct region *region_from(const struct address_space *space, vaddr_t address);
struct region *region_containing(const struct address_space *space, vaddr_t address);
struct region *region_last(const struct address_space *space);
struct region *region_next(const struct region *region);
struct region *region_previous(const struct region *region);

#define for_each_region(region, space) \
    for (struct region * (region) = region_from(space, 0); (region); (region) = region_next(region))

bool range_is_free(const struct address_space *space, vaddr_t start, vaddr_t end);
bool range_is_mapped(const struct address_space *space, vaddr_t start, vaddr_t end);

/* The lowest address from MMAP_BASE up with SIZE free bytes, or 0. */
vaddr_t region_find_gap(const struct address_space *space, uint32_t size);

/* Changing regions: region.c. Those that return int give 0 or a negated errno. */

/* Adds a copy of MODEL in place of whatever it overlaps. On failure nothing has been lost. */
int region_add(struct address_space *space, const struct region *model);

/* Removes all from START to END, frames too, cutting the regions at the edges. */
int region_remove_range(struct address_space *space, vaddr_t start, vaddr_t end);

/* Gives REGION new bounds, within free addresses. */
void region_resize(struct address_space *space, struct region *region, vaddr_t start, vaddr_t end);

/* Says whether ABOVE goes on exactly as BELOW would, whatever their kinds. */
bool region_continues(const struct region *below, const struct region *above);

/* The last of the regions that go on from REGION so. Linux, which has no kinds, sees them as one.
 */
struct region *region_run_end(const struct region *region);

/* Edits the protection or flags of PART, a copy of part of a region, or refuses with an errno. */
typedef int region_editor(struct address_space *space, struct region *part, int argument);

/* Edits all from START to END, splitting and merging as needed. It stops with -ENOMEM at the
 * first hole, and what lies before the hole stays edited, as on Linux. */
int region_edit_range(struct address_space *space, vaddr_t start, vaddr_t end, region_editor *edit,
                      int argument);
