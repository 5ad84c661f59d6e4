/* Taking frames away from pages. */
#include "lib/events.h"
#include "mm/swap/resident.h"

/* The kernel takes no more frames for itself when programs have only this many. They can then still
 * run, and learn that their system call has failed. */
#define FRAMES_LEFT_TO_PROGRAMS 8

uint32_t pages_needed_together = 1;

/* A free slot. If the disk is full, a page that is in RAM gives up its copy. */
static uint32_t find_slot(void)
{
    for (struct list *link = resident_queue.previous; !swap_slots_free && link != &resident_queue;
         link = link->previous) {
        struct resident *other = CONTAINER_OF(link, struct resident, candidate.link);
        if (other->slot != NO_SLOT && !slot_is_shared(other->slot)) {
            slot_release(other->slot);
            other->slot = NO_SLOT;
            other->is_clean = false;
        }
    }
    return slot_alloc();
}

/* Writes VICTIM to a slot of its own. False if the disk is full. */
static bool write_to_disk(struct resident *victim)
{
    slot_release(victim->slot); /* that copy is out of date, but another process may need it */
    victim->slot = NO_SLOT;
    if ((victim->slot = find_slot()) == NO_SLOT)
        return false;
    slot_write(victim->slot, resident_frame(victim));
    swap_counts.writes++;
    return true;
}

/* A page that is still all zeros needs no slot: it simply becomes untouched again. */
static void take_frame_from(struct resident *victim, struct use use)
{
    bool has_slot = victim->slot != NO_SLOT;
    page_entry_set(use.entry, use.page, has_slot ? pte_for_slot(slot_hold(victim->slot)) : 0);
    use.space->resident--;
    use.space->swapped += has_slot;
    frame_release(resident_frame(victim));
}

/* The kernel itself holds a frame while it is about to map it once more. That frame must stay. */
static bool is_held_by_kernel(struct resident *resident)
{
    uint32_t owners = resident_visit(resident, NULL) + (resident->backing != NULL);
    return owners < frame_table[resident_frame(resident) / PAGE_SIZE].users;
}

/* Frees the frame of VICTIM. False if the disk is full. */
static bool evict(struct resident *victim)
{
    bool is_dirty = candidate_is_dirty(&victim->candidate);
    if (is_dirty && !write_to_disk(victim))
        return false;
    swap_counts.evictions++;
    event_page_evicted(victim, is_dirty);

    paddr_t frame = frame_hold(resident_frame(victim)); /* so the record lasts until the end */
    resident_visit(victim, take_frame_from);
    if (victim->backing) {
        *victim->backing->operations->find_page(victim->backing, victim->index) =
            pte_for_slot(slot_hold(victim->slot));
        frame_release(frame);
    }
    frame_release(frame);
    return true;
}

bool swap_out_victim(void)
{
    struct list held;
    struct resident *victim = NULL;
    list_init(&held);
    /* With too few pages left, the instruction would lose one page for another, for ever. */
    for (uint32_t count = swap_frames_held; !victim && count >= pages_needed_together; count--) {
        victim = resident_from(swap_settings.policy->choose_victim(&resident_queue, count));
        ASSERT(victim && victim->state == RESIDENT_QUEUED);
        if (is_held_by_kernel(victim)) {
            move_to_end(&held, &victim->candidate);
            victim = NULL;
        }
    }
    while (!list_is_empty(&held))
        move_to_end(&resident_queue, queue_front(&held));
    return victim && evict(victim);
}

bool swap_out_one(void)
{
    return swap_frames_held > FRAMES_LEFT_TO_PROGRAMS && swap_out_victim();
}

bool swap_make_room(void)
{
    uint32_t limit = MAX(swap_settings.frame_limit, pages_needed_together);
    while (frames_free == 0 || swap_frames_held >= limit)
        if (!swap_out_victim())
            return false;
    return true;
}

void swap_keep_to_limit(void)
{
    while (swap_frames_held > swap_settings.frame_limit && !swap_should_stop() && swap_out_victim())
        continue;
}

void swap_out_all(void)
{
    for (uint32_t count = swap_frames_held; count > 0 && !swap_should_stop(); count--) {
        struct resident *page = resident_from(queue_front(&resident_queue));
        if (is_held_by_kernel(page) || !evict(page))
            move_to_end(&resident_queue, &page->candidate);
    }
}

void swap_out_range(struct address_space *space, vaddr_t start, vaddr_t end)
{
    for_each_page_with_frame (page, space, start, end) {
        struct resident *resident = resident_of(pte_frame(page_lookup(space, page)));
        if (swap_should_stop())
            return;
        if (resident->state == RESIDENT_QUEUED && !is_held_by_kernel(resident) && !evict(resident))
            return;
    }
}
