/* The part that swapping plays in a page fault. */
#include "mm/copy_on_write.h"
#include "mm/peek.h"
#include "mm/swap/resident.h"

/* An instruction and each of its two operands can lie across two pages. */
#define MOST_PAGES_OF_INSTRUCTION 6

/* The latest instruction that faulted, and the pages that it has asked for so far. */
static struct {
    uint32_t fingerprint, count;
    vaddr_t pages[MOST_PAGES_OF_INSTRUCTION];
    bool is_faulting;
} instruction;

void swap_note_instruction(uint32_t fingerprint)
{
    if (fingerprint != instruction.fingerprint)
        instruction.count = 0;
    instruction.fingerprint = fingerprint;
    instruction.is_faulting = true;
}

/* Adds PAGE to the pages of the instruction, and returns their number. */
static uint32_t count_page(vaddr_t page)
{
    for (uint32_t i = 0; i < instruction.count; i++)
        if (instruction.pages[i] == page)
            return instruction.count;
    if (instruction.count < MOST_PAGES_OF_INSTRUCTION)
        instruction.pages[instruction.count++] = page;
    return instruction.count;
}

/* Where shared memory keeps the frame or the slot of PAGE. NULL if it has neither. */
static paddr_t *place_in_backing(const struct region *region, vaddr_t page)
{
    struct backing *backing = region ? region->backing : NULL;
    return backing && backing->may_be_swapped
               ? backing->operations->find_page(backing, region_index(region, page))
               : NULL;
}

pte_t swap_entry_of(const struct address_space *space, vaddr_t address)
{
    const paddr_t *place = place_in_backing(region_containing(space, address), address);
    pte_t entry = place ? *place : page_lookup(space, address);
    return pte_state(entry) == PAGE_SWAPPED_OUT ? entry : 0;
}

/* Pages of zeros that are only read would share one frame, and never compete for frames. Under a
 * limit they get frames of their own, as in the textbook. */
static bool needs_own_zeros(const struct address_space *space, const struct region *region,
                            vaddr_t page)
{
    return swap_settings.frame_limit != NO_FRAME_LIMIT && !region->backing &&
           !region_keeps_pages(region) && pte_state(page_lookup(space, page)) == PAGE_UNTOUCHED;
}

/* Says whether this ACCESS will make PAGE take a new frame. */
static bool needs_frame(const struct address_space *space, const struct region *region,
                        vaddr_t page, enum access access)
{
    pte_t entry = page_lookup(space, page);
    if (swap_entry_of(space, page) || needs_own_zeros(space, region, page))
        return true;
    if (region->flags & REGION_SHARED)
        return region->backing->may_be_swapped && !place_in_backing(region, page) &&
               region->backing->operations->has_page(region->backing, region_index(region, page));
    return access == ACCESS_WRITE && (!pte_has_frame(entry) || frame_is_shared(pte_frame(entry)));
}

/* A frame that holds the contents of SLOT, or zeros for NO_SLOT. It keeps the slot, so that it need
 * not be written again unless it changes. */
static paddr_t read_page(uint32_t slot)
{
    paddr_t frame = slot == NO_SLOT ? frame_alloc_zeroed() : frame_alloc();
    if (frame == NO_FRAME)
        return NO_FRAME;
    if (slot != NO_SLOT) {
        slot_read(slot, frame);
        swap_counts.reads++;
    }
    *resident_of(frame) = (struct resident){.slot = slot_hold(slot), .is_clean = true};
    return frame;
}

static void give_frame_back(struct resident *resident, struct use use)
{
    page_map(use.space, use.page, frame_hold(resident_frame(resident)),
             region_containing(use.space, use.page)->protection);
}

/* A page of shared memory returns to all its processes at once. A private page that shares its slot
 * since a fork returns to this process alone. */
static bool bring_in(struct address_space *space, const struct region *region, vaddr_t page)
{
    uint32_t slot = pte_slot(swap_entry_of(space, page));
    paddr_t *place = place_in_backing(region, page), frame = read_page(slot);
    if (frame == NO_FRAME)
        return false;
    if (!place)
        return page_map(space, page, frame, region->protection);

    *place = frame;
    slot_release(slot);
    resident_of(frame)->backing = region->backing;
    resident_of(frame)->index = region_index(region, page);
    resident_visit(resident_of(frame), give_frame_back);
    return true;
}

bool swap_prepare_page(struct address_space *space, const struct region *region, vaddr_t page,
                       enum access access)
{
    bool is_for_instruction = instruction.is_faulting;
    instruction.is_faulting = false;
    if (!needs_frame(space, region, page, access))
        return true;

    bool has_room;
    if (region_keeps_pages(region)) {
        has_room = frames_free > 0 || swap_out_victim();
    } else {
        pages_needed_together = is_for_instruction ? count_page(page) : 1;
        if (swap_settings.policy == &references_policy)
            references_before_fault();
        has_room = swap_make_room();
        pages_needed_together = 1;
        swap_counts.faults += has_room;
    }
    /* Only look now, since making room may have swapped this very page out. */
    if (has_room && (swap_entry_of(space, page) || needs_own_zeros(space, region, page)))
        return bring_in(space, region, page);
    return has_room;
}
