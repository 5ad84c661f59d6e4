/* Lets one thread at a time into a heap. A program without threads never touches the lock.
 *
 * The thread that holds it may take it again: a heap calls the C library, which may call malloc. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <sys/single_threaded.h>

struct heap_lock {
    pthread_mutex_t mutex; /* not of the recursive kind, which a forked child could not release */
    volatile pthread_t holder;
    unsigned depth;
};

/* glibc says so from just before the first pthread_create. */
static inline bool may_have_threads(void)
{
    return __builtin_expect(!__libc_single_threaded, false);
}

static inline void heap_lock_take(struct heap_lock *lock)
{
    if (lock->holder != pthread_self()) {
        pthread_mutex_lock(&lock->mutex);
        lock->holder = pthread_self();
    }
    lock->depth++;
}

static inline void heap_lock_give(struct heap_lock *lock)
{
    if (--lock->depth == 0) {
        lock->holder = 0;
        pthread_mutex_unlock(&lock->mutex);
    }
}
