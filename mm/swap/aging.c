/* Aging comes near to "least recently used". Each page has a history of 8 bits. At each tick, the
 * history is shifted right, and the accessed bit enters from the left. The page with the smallest
 * history leaves.
 *
 * Textbooks take the ticks from a timer. Here each replacement is a tick, so that a run can be
 * repeated. With many pages a tick is costly, so it then serves several replacements. */
#include "mm/swap/replacement.h"

#define HISTORIES 256
#define NEWEST_BIT (HISTORIES / 2)
#define PAGES_PER_REPLACEMENT 64

/* Updates every history, and sorts the QUEUE by it. Pages with equal histories keep their order. */
static void tick(struct list *queue)
{
    static struct list pages_with[HISTORIES];
    for (unsigned history = 0; history < HISTORIES; history++)
        list_init(&pages_with[history]);

    while (!list_is_empty(queue)) {
        struct candidate *page = queue_front(queue);
        page->history = page->history >> 1 | (candidate_take_accessed(page) ? NEWEST_BIT : 0);
        move_to_end(&pages_with[page->history], page);
    }
    for (unsigned history = 0; history < HISTORIES; history++)
        while (!list_is_empty(&pages_with[history]))
            move_to_end(queue, queue_front(&pages_with[history]));
}

static struct candidate *choose_victim(struct list *queue, uint32_t count)
{
    static uint32_t replacements; /* since the last tick */
    if (++replacements > count / PAGES_PER_REPLACEMENT) {
        replacements = 0;
        tick(queue);
    }
    return queue_front(queue);
}

const struct replacement_policy aging_policy = {"aging", choose_victim};
