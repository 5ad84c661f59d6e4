#include "kernel/process/futex.h"

/* A queue may point into a sleeping thread's stack. Newer compilers take that for a mistake. */
#if __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

#define QUEUE_BITS 8

/* It lies on the kernel stack of its thread. */
struct waiter {
    struct list link;
    struct thread *thread; /* NULL once it has been woken, and taken out of its queue */
    struct futex_key key;
    uint32_t bits;
};

/* A hash table, so that a wake need not look at every sleeping thread. */
static struct list *queue_of(const struct futex_key *key)
{
    static struct list queues[1 << QUEUE_BITS];
    uint32_t mixed = ((uint32_t)key->memory + (uint32_t)key->offset) * 0x9E3779B1u;
    struct list *queue = &queues[mixed >> (32 - QUEUE_BITS)];
    if (!queue->next)
        list_init(queue);
    return queue;
}

static bool is_same(const struct futex_key *one, const struct futex_key *other)
{
    return one->offset == other->offset && one->memory == other->memory &&
           one->is_private == other->is_private;
}

int futex_find(struct futex_key *key, vaddr_t address, bool is_private)
{
    *key = (struct futex_key){current_process->space, address, is_private};
    if (address % sizeof(uint32_t))
        return -EINVAL;
    if (is_private)
        return address < KERNEL_BASE ? 0 : -EFAULT;
    const struct region *region = region_containing(current_process->space, address);
    if (!region || region->protection == PROT_NONE)
        return -EFAULT;
    if (region->flags & REGION_SHARED) {
        key->memory = region->backing; /* only ever compared, so it may be freed meanwhile */
        key->offset = (uint64_t)region_index(region, address) * PAGE_SIZE + page_offset(address);
    }
    return 0;
}

int futex_wait(const struct futex_key *key, uint32_t bits, nanoseconds_t deadline)
{
    struct waiter waiter = {.thread = current_thread, .key = *key, .bits = bits};
    int error = 0;
    list_append(queue_of(key), &waiter.link);
    while (waiter.thread && !error)
        error = sleep_on(&waiter, deadline);
    if (error)
        list_remove(&waiter.link);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): otherwise the waker has removed it */
    return error;
}

int futex_wake(const struct futex_key *key, uint32_t bits, int most)
{
    struct list *queue = queue_of(key);
    int count = 0;
    for (struct list *link = queue->next; link != queue && count < most;) {
        struct waiter *waiter = CONTAINER_OF(link, struct waiter, link);
        link = link->next;
        if (!is_same(&waiter->key, key) || !(waiter->bits & bits))
            continue;
        list_remove(&waiter->link);
        thread_wake(waiter->thread);
        waiter->thread = NULL;
        count++;
    }
    return count;
}

int futex_move(const struct futex_key *from, const struct futex_key *to, int most)
{
    struct list *queue = queue_of(from);
    int count = 0;
    for (struct list *link = queue->next; link != queue && count < most;) {
        struct waiter *waiter = CONTAINER_OF(link, struct waiter, link);
        link = link->next;
        if (!is_same(&waiter->key, from))
            continue;
        waiter->key = *to;
        if (queue_of(to) != queue) {
            list_remove(&waiter->link);
            list_append(queue_of(to), &waiter->link);
        }
        count++;
    }
    return count;
}
