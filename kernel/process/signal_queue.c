/* The queue where signals wait. Each process has one, and so has each thread. */
#include <linux/errno.h>

#include "kernel/process/signal.h"

#define FROM_EXCEPTIONS                                                                    \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGTRAP) | \
     SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGSYS))

/* An ordinary signal waits at most once, and so always has a place; real-time ones queue up. */
int signal_queue_add(struct signal_queue *queue, signal_set *pending,
                     const struct signal_info *info)
{
    if (info->number < SIGRTMIN) {
        if (*pending & SIGNAL_BIT(info->number))
            return 0;
    } else if (queue->count - __builtin_popcount(*pending & (SIGNAL_BIT(SIGRTMIN) - 1)) >=
               REALTIME_QUEUE_LIMIT) {
        return -EAGAIN;
    }
    queue->items[queue->count++] = *info;
    *pending |= SIGNAL_BIT(info->number);
    return 0;
}

bool signal_queue_take(struct signal_queue *queue, signal_set *pending, signal_set wanted,
                       struct signal_info *info)
{
    wanted &= *pending;
    if (!wanted)
        return false;
    if (wanted & FROM_EXCEPTIONS) /* first, while the registers are still those of the fault */
        wanted &= FROM_EXCEPTIONS;

    unsigned index = 0;
    for (int lowest = __builtin_ffsll(wanted); queue->items[index].number != lowest;)
        index++;
    *info = queue->items[index];
    for (queue->count--; index < queue->count; index++)
        queue->items[index] = queue->items[index + 1];
    *pending = 0;
    for (unsigned i = 0; i < queue->count; i++)
        *pending |= SIGNAL_BIT(queue->items[i].number);
    return true;
}
