/* A futex is a word of a program's memory that threads can sleep on. The C library builds mutexes,
 * condition variables and semaphores from it, and calls the kernel only to wait or to wake. */
#pragma once

#include <linux/futex.h>

#include "kernel/process/process.h"

/* Names the word itself, since processes may see shared memory at different addresses. */
struct futex_key {
    const void *memory; /* an address space, or the backing of a shared region */
    uint64_t offset;
    bool is_private; /* the program has promised that no other process uses the word */
};

/* Finds the KEY of the word at ADDRESS in the current process; 0 or a negated errno. */
int futex_find(struct futex_key *key, vaddr_t address, bool is_private);

/* Sleeps until a wake that has one of BITS, for 0. Otherwise the result is that of sleep_on. */
int futex_wait(const struct futex_key *key, uint32_t bits, nanoseconds_t deadline);

/* Wakes up to MOST of the waiters that have one of BITS, the oldest first, and counts them. */
int futex_wake(const struct futex_key *key, uint32_t bits, int most);

/* Makes up to MOST waiters wait on another word, and counts them. */
int futex_move(const struct futex_key *from, const struct futex_key *to, int most);

/* For a thread that is leaving its address space (futex_exit.c). This marks the robust mutexes that
 * it still holds, and clears the word that pthread_join waits on. */
void futex_leave_space(void);
