/* What a thread that ends leaves in memory for the others. The program chose every address here, so
 * any of them may be wrong, and then that part is left undone. */
#include "kernel/process/futex.h"
#include "mm/user_copy.h"

/* The start of the list of the robust mutexes that a thread holds. */
struct robust_head {
    vaddr_t first;
    int32_t word_offset; /* from a link of the list to its mutex's futex */
    vaddr_t changing;    /* the link of a mutex that is being locked or unlocked just now */
};

static bool fetch(void *to, vaddr_t from, size_t size)
{
    return space_read(current_process->space, to, from, size) == FAULT_RESOLVED;
}

static void wake_one(vaddr_t address)
{
    struct futex_key key;
    if (futex_find(&key, address, false) == 0)
        futex_wake(&key, FUTEX_BITSET_MATCH_ANY, 1);
}

static void store_and_wake(vaddr_t address, uint32_t value)
{
    space_write(current_process->space, address, &value, sizeof value);
    wake_one(address);
}

/* The next thread that locks the mutex is told that its owner has died. */
static void abandon(vaddr_t address)
{
    uint32_t word;
    if (address % sizeof word || !fetch(&word, address, sizeof word))
        return;
    if ((word & FUTEX_TID_MASK) == (uint32_t)current_thread->tid)
        store_and_wake(address, (word & FUTEX_WAITERS) | FUTEX_OWNER_DIED);
    else if (word == 0)
        wake_one(address); /* the thread had unlocked it, but may not have woken a waiter yet */
}

static void abandon_mutexes(vaddr_t list)
{
    struct robust_head head;
    if (!fetch(&head, list, sizeof head))
        return;
    vaddr_t link = head.first & ~1u; /* the lowest bit is a flag */
    for (int count = 0; link != list && count < ROBUST_LIST_LIMIT; count++) {
        if (link != (head.changing & ~1u))
            abandon(link + head.word_offset);
        if (!fetch(&link, link, sizeof link))
            break;
        link &= ~1u;
    }
    if (head.changing)
        abandon((head.changing & ~1u) + head.word_offset);
}

void futex_leave_space(void)
{
    struct thread *thread = current_thread;
    if (thread->robust_list)
        abandon_mutexes(thread->robust_list);
    if (thread->tid_to_clear && (!thread_is_alone(thread) || current_process->space->users > 1))
        store_and_wake(thread->tid_to_clear, 0);
    thread->robust_list = thread->tid_to_clear = 0;
}
