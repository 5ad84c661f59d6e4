/* First in, first out: the page that has been in RAM longest leaves, however much it is used. */
#include "mm/swap/replacement.h"

static struct candidate *choose_victim(struct list *queue, uint32_t count)
{
    (void)count;
    return queue_front(queue);
}

const struct replacement_policy fifo_policy = {"fifo", choose_victim};
