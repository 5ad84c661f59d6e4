/* The clock, or second chance: like FIFO, but a page that has been used goes to the end of the
 * queue, and loses its accessed bit. The front of the queue is where the clock's hand points. */
#include "mm/swap/replacement.h"

static struct candidate *choose_victim(struct list *queue, uint32_t count)
{
    (void)count;
    for (;;) { /* after one round, no page has its accessed bit */
        struct candidate *page = queue_front(queue);
        if (!candidate_take_accessed(page))
            return page;
        move_to_end(queue, page);
    }
}

const struct replacement_policy clock_policy = {"clock", choose_victim};
