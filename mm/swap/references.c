/* The optimal policy evicts the page whose next use is furthest away. No kernel knows the future,
 * so `cutaway swap` records a run, and works the optimum out afterwards.
 *
 * It would be too slow to record every access. Instead, all pages leave whenever the frames are
 * full. In each round from one such moment to the next, a fault shows a page's first use, and the
 * accessed bit shows its last. With as many frames or more, the optimal policy never evicts a page
 * between those two uses, so the uses in between make no difference to it. */
#include "mm/swap/resident.h"

uint32_t references_time;

/* A page's history is the time of its last use. */
void references_before_fault(void)
{
    LIST_FOR_EACH (page, &resident_queue, struct candidate, link) {
        if (candidate_take_accessed(page))
            page->history = references_time;
        if (resident_from(page)->slot == NO_SLOT)
            resident_from(page)->is_clean = false; /* the host knows a page again by its slot */
    }
    if (swap_frames_held >= MAX(swap_settings.frame_limit, pages_needed_together))
        swap_out_all();
}

/* This is asked only if RAM runs out before the limit is reached. */
static struct candidate *choose_victim(struct list *queue, uint32_t count)
{
    (void)count;
    return queue_front(queue);
}

const struct replacement_policy references_policy = {"references", choose_victim};
