#include "mm/swap/resident.h"

#include "lib/events.h"
#include "mm/kmalloc.h"
#include "mm/peek.h"

struct list resident_queue = {&resident_queue, &resident_queue};
uint32_t swap_frames_held;

static struct resident *residents; /* one for each frame */

bool residents_init(void)
{
    residents = kmalloc_zeroed(frame_table_length * sizeof *residents);
    return residents;
}

void residents_destroy(void)
{
    kfree(residents);
}

struct resident *resident_of(paddr_t frame)
{
    return &residents[frame / PAGE_SIZE];
}

paddr_t resident_frame(const struct resident *resident)
{
    return (resident - residents) * PAGE_SIZE;
}

/* Code gets a frame of its own only for a breakpoint, which must not change the counts. */
bool region_keeps_pages(const struct region *region)
{
    bool is_from_code_file = region->backing && !(region->flags & REGION_SHARED) &&
                             region->protection == (PROT_READ | PROT_EXEC);
    return region->policy & POLICY_LOCKED || region->kind == KIND_CODE || is_from_code_file;
}

static bool visit_page(struct resident *resident, struct address_space *space, vaddr_t page,
                       void (*visit)(struct resident *resident, struct use use))
{
    pte_t *entry = page_entry(space->directory, page);
    if (!entry || pte_state(*entry) == PAGE_UNTOUCHED)
        return false;
    if (!resident->backing &&
        !(pte_has_frame(*entry) && resident_of(pte_frame(*entry)) == resident))
        return false; /* this process has a page of its own at that address */
    if (visit)
        visit(resident, (struct use){space, page, entry});
    return true;
}

uint32_t resident_visit(struct resident *resident,
                        void (*visit)(struct resident *resident, struct use use))
{
    uint32_t count = 0;
    LIST_FOR_EACH (space, &all_spaces, struct address_space, link) {
        if (!resident->backing) {
            count += visit_page(resident, space, resident->page, visit);
            continue;
        }
        for_each_region (region, space) {
            uint32_t distance = resident->index - region->first_index;
            if (region->backing == resident->backing &&
                distance < (region->end - region->start) / PAGE_SIZE)
                count += visit_page(resident, space, region->start + distance * PAGE_SIZE, visit);
        }
    }
    return count;
}

static void collect_bits(struct resident *resident, pte_t entry)
{
    if (entry & PTE_ACCESSED)
        resident->was_accessed = true;
    if (pte_without_marks(entry) & PTE_DIRTY)
        resident->is_clean = false;
}

static void read_bits(struct resident *resident, struct use use)
{
    collect_bits(resident, *use.entry);
}

/* The CPU sets the bit only when it loads the entry into the TLB, so the TLB must forget it. */
static void clear_accessed_bit(struct resident *resident, struct use use)
{
    collect_bits(resident, *use.entry);
    if (*use.entry & PTE_ACCESSED)
        page_entry_set(use.entry, use.page, *use.entry & ~PTE_ACCESSED);
}

bool candidate_take_accessed(struct candidate *page)
{
    struct resident *resident = resident_from(page);
    resident_visit(resident, clear_accessed_bit);
    bool was_accessed = resident->was_accessed;
    resident->was_accessed = false;
    return was_accessed;
}

bool candidate_is_dirty(struct candidate *page)
{
    resident_visit(resident_from(page), read_bits);
    return !resident_from(page)->is_clean;
}

/* Puts RESIDENT into the queue or takes it out, as its new STATE demands. */
static void set_state(struct resident *resident, enum resident_state state)
{
    if (resident->state != RESIDENT_QUEUED && state == RESIDENT_QUEUED) {
        resident->candidate.history = 0;
        resident->was_accessed = true;
        list_append(&resident_queue, &resident->candidate.link);
        swap_frames_held++;
        swap_counts.most_frames = MAX(swap_counts.most_frames, swap_frames_held);
        references_time++;
        event_page_joins_queue(resident);
    } else if (resident->state == RESIDENT_QUEUED && state != RESIDENT_QUEUED) {
        list_remove(&resident->candidate.link);
        swap_frames_held--;
        event_page_leaves_queue(resident);
    }
    resident->state = state;
}

static bool is_kept_by_a_use;

static void check_use(struct resident *resident, struct use use)
{
    (void)resident;
    is_kept_by_a_use |= region_keeps_pages(region_containing(use.space, use.page));
}

/* A kept RESIDENT joins the queue when its last lock has gone, unless it is about to be freed. */
static void review(struct resident *resident)
{
    if (resident->state != RESIDENT_KEPT)
        return;
    is_kept_by_a_use = false;
    bool has_future = resident_visit(resident, check_use) > 0 || resident->backing;
    if (has_future && !is_kept_by_a_use)
        set_state(resident, RESIDENT_QUEUED);
}

/* Notes that PAGE has been given FRAME. */
static void note_use(struct address_space *space, vaddr_t page, paddr_t frame)
{
    const struct region *region = region_containing(space, page);
    struct resident *resident = resident_of(frame);
    if (frame == zero_frame)
        return;
    if (frame != region_backing_frame(region, page)) {
        resident->page = page;
    } else if (region->backing->may_be_swapped) {
        resident->backing = region->backing;
        resident->index = region_index(region, page);
    } else {
        return; /* it is a file's frame */
    }
    if (region_keeps_pages(region))
        set_state(resident, RESIDENT_KEPT);
    else if (resident->state == NOT_RESIDENT)
        set_state(resident, RESIDENT_QUEUED);
    else
        review(resident);
}

void swap_note_entry(struct address_space *space, vaddr_t page, pte_t old)
{
    pte_t new = page_lookup(space, page);
    if (pte_state(old) == PAGE_SWAPPED_OUT) {
        slot_release(pte_slot(old));
        space->swapped--;
    }
    if (pte_has_frame(old) && resident_of(pte_frame(old))->state != NOT_RESIDENT) {
        collect_bits(resident_of(pte_frame(old)), old);
        review(resident_of(pte_frame(old)));
    }
    if (pte_has_frame(new))
        note_use(space, page, pte_frame(new));
}

void swap_forget_frame(paddr_t frame)
{
    struct resident *resident = resident_of(frame);
    set_state(resident, NOT_RESIDENT);
    slot_release(resident->slot);
    *resident = (struct resident){0};
}
