/* Swapping lets programs use more memory than there is RAM. When a frame is needed and none is
 * free, a policy chooses a victim among the pages in RAM (replacement.h). The victim is written to
 * a slot of the disk (slots.h), and its table entry then names that slot (swap_out.c):
 *
 *    31                  12      11       10       0
 *   |    number of slot    | PTE_SWAPPED |  zeros  |     not present, so the next access faults
 *
 * That fault reads the page back (swap_in.c). The kernel waits for the disk without sleeping, so no
 * other thread can change anything meanwhile.
 *
 * Locked pages, code and the pages of files always stay in RAM. */
#pragma once

#include "mm/swap/hooks.h"

/* A disk of whole pages. A transfer that fails stops the machine, and does not return. */
struct swap_disk {
    const char *name;
    uint32_t pages;
    void (*transfer)(uint32_t page, void *bytes, bool is_write);
    bool (*caller_is_killed)(void); /* by a timeout or Ctrl-C, for example */
};

#define NO_FRAME_LIMIT UINT32_MAX

struct swap_settings {
    const struct replacement_policy *policy;
    uint32_t frame_limit; /* for the pages that can be swapped out, of all processes together */
};

struct swap_counts {
    uint32_t faults;        /* those that took a frame for a page that can be swapped out */
    uint32_t evictions;     /* pages that lost their frame */
    uint32_t reads, writes; /* of pages, from and to the disk */
    uint32_t most_frames;   /* that such pages held at one time */
};

extern const struct swap_disk *swap_disk;
extern struct swap_settings swap_settings;
extern struct swap_counts swap_counts;

/* The pages in RAM that could be swapped out now; and the disk's slots. */
extern uint32_t swap_frames_held, swap_slots_total, swap_slots_free;

/* One system call may move pages for minutes. It asks this between pages, and then stops early. */
static inline bool swap_should_stop(void)
{
    return swap_is_on && swap_disk->caller_is_killed && swap_disk->caller_is_killed();
}

/* The slot that a swapped-out ENTRY names, and the reverse. */
static inline uint32_t pte_slot(pte_t entry)
{
    return entry / PAGE_SIZE;
}

static inline pte_t pte_for_slot(uint32_t slot)
{
    return slot * PAGE_SIZE | PTE_SWAPPED;
}

/* swap.c */

/* Starts swapping to DISK. False if RAM is too short for the records. */
bool swap_start(const struct swap_disk *disk);

/* The policy called NAME, or NULL. */
const struct replacement_policy *swap_policy_named(const char *name);

/* Swaps out every page that can go, and sets the counts to 0. */
void swap_reset(void);

/* swap_out.c */

/* Swaps pages out until one more can have a frame. False if that cannot be done. */
bool swap_make_room(void);

/* Swaps pages out until the limit holds again, as far as that can be done. */
void swap_keep_to_limit(void);

/* Swaps out those pages from START to END that can go. */
void swap_out_range(struct address_space *space, vaddr_t start, vaddr_t end);

/* swap_in.c */

/* Says which instruction the next fault comes from. It has the same FINGERPRINT when it runs again.
 */
void swap_note_instruction(uint32_t fingerprint);

/* The entry that names the slot of the page at ADDRESS, or 0 if that page is not on the disk. */
pte_t swap_entry_of(const struct address_space *space, vaddr_t address);

/* entries.c */

/* The first swapped-out page from PAGE up to END, or else END. */
vaddr_t swap_next_page(const struct address_space *space, vaddr_t page, vaddr_t end);

#define for_each_swapped_page(page, space, start, end)                     \
    for (vaddr_t page = swap_next_page(space, start, end); (page) < (end); \
         (page) = swap_next_page(space, (page) + PAGE_SIZE, end))

/* For fork: makes CHILD use the slots that PARENT has in REGION. False if memory runs out. */
bool swap_share_pages(struct address_space *parent, struct address_space *child,
                      const struct region *region);

/* For mremap, in two steps. The first may run out of memory, and then gives false. */
bool swap_prepare_move(struct address_space *space, vaddr_t from, vaddr_t to, uint32_t size);
void swap_move_pages(struct address_space *space, vaddr_t from, vaddr_t to, uint32_t size);
