/* The futex call itself, without the C library's locks around it. */
#include "tests/linux/threads.h"

static int words[2];

static void *wait_for_bits(void *bits)
{
    CHECK(futex(words, FUTEX_WAIT_BITSET_PRIVATE, 0, 0, NULL, (int)bits) == 0);
    return NULL;
}

static void start_waiters(int count, int bits)
{
    while (count--)
        start(wait_for_bits, (void *)bits);
    nap();
}

CASE(refusals)
{
    SHOW(futex(words, FUTEX_WAIT, 1, 0, NULL, 0));
    SHOW(futex((char *)words + 1, FUTEX_WAIT, 0, 0, NULL, 0));
    SHOW(futex(UNMAPPED, FUTEX_WAIT_PRIVATE, 0, 0, NULL, 0));
    SHOW(futex(UNMAPPED, FUTEX_WAKE_PRIVATE, 1, 0, NULL, 0));
    SHOW(futex(UNMAPPED, FUTEX_WAKE, 1, 0, NULL, 0));
    SHOW(futex(KERNEL, FUTEX_WAKE_PRIVATE, 1, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAIT_BITSET, 0, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAKE_BITSET, 1, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAIT, 0, (uintptr_t)UNMAPPED, NULL, 0));
    SHOW(futex(words, FUTEX_WAIT, 0, (uintptr_t) & (struct timespec){0, -1}, NULL, 0));
    SHOW(futex(words, FUTEX_WAKE | FUTEX_CLOCK_REALTIME, 1, 0, NULL, 0));
    SHOW(futex(words, FUTEX_REQUEUE, -1, 0, words + 1, 0));
    SHOW(futex(words, 99, 0, 0, NULL, 0));
}

CASE(counts_and_bits)
{
    start_waiters(4, 1);
    start_waiters(2, 6);
    SHOW(futex(words + 1, FUTEX_WAKE_PRIVATE, 9, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAKE, 9, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAKE_BITSET_PRIVATE, 9, 0, NULL, 8));
    SHOW(futex(words, FUTEX_WAKE_BITSET_PRIVATE, 9, 0, NULL, 2));
    SHOW(futex(words, FUTEX_WAKE_PRIVATE, 0, 0, NULL, 0));
    SHOW(futex(words, FUTEX_WAKE_PRIVATE, 2, 0, NULL, 0));
    CHECK(futex(words, FUTEX_WAKE_PRIVATE, INT_MAX, 0, NULL, 0) == 1);
}

CASE(requeue)
{
    start_waiters(6, 1);
    SHOW(futex(words, FUTEX_CMP_REQUEUE_PRIVATE, 1, 2, words + 1, 5));
    SHOW(futex(words, FUTEX_CMP_REQUEUE_PRIVATE, 1, 2, words + 1, 0));
    SHOW(futex(words, FUTEX_REQUEUE_PRIVATE, 0, 1, words + 1, 0));
    SHOW(futex(words, FUTEX_REQUEUE_PRIVATE, 0, 9, words, 0));
    for (int round = 0; round < 2; round++) {
        SHOW(futex(words, FUTEX_WAKE_OP_PRIVATE, 1, 2, words + 1,
                   FUTEX_OP(FUTEX_OP_ADD, -3, FUTEX_OP_CMP_LT, 0)));
        SHOW(words[1]);
    }
    CHECK(futex(words + 1, FUTEX_WAKE_PRIVATE, 9, 0, NULL, 0) == 1);
}

static void time_out(int operation, clockid_t clock, long long base)
{
    long long began = nanoseconds(clock), end = base + 30000000;
    struct timespec timeout = {end / 1000000000, end % 1000000000};
    FAILS(ETIMEDOUT, futex(words, operation, 0, (uintptr_t)&timeout, NULL, -1));
    CHECK(nanoseconds(clock) - began > 29000000 && nanoseconds(clock) - began < 60000000);
}

CASE(timeouts)
{
    time_out(FUTEX_WAIT, CLOCK_MONOTONIC, 0);
    time_out(FUTEX_WAIT_BITSET, CLOCK_MONOTONIC, nanoseconds(CLOCK_MONOTONIC));
    time_out(FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, CLOCK_REALTIME, nanoseconds(CLOCK_REALTIME));
    SHOW(futex(words, FUTEX_WAKE, 1, 0, NULL, 0));
}

static void change_word(int number)
{
    words[0] = number;
}

CASE(interrupted)
{
    for (int flags = 0; flags <= SA_RESTART; flags += SA_RESTART) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = change_word, .sa_flags = flags}, NULL);
        ualarm(10000, 0);
        SHOW(futex(words, FUTEX_WAIT, words[0] = 0, 0, NULL, 0));
        ualarm(10000, 0);
        SHOW(
            futex(words, FUTEX_WAIT, words[0] = 0, (uintptr_t) & (struct timespec){5, 0}, NULL, 0));
    }
}

CASE(keyed_by_memory)
{
    int file = open("file", O_RDWR | O_CREAT, 0600);
    CHECK(ftruncate(file, 2 * PAGE) == 0);
    char *whole = mmap(NULL, 2 * PAGE, RW, MAP_SHARED, file, 0);
    char *second = mmap(NULL, PAGE, RW, MAP_SHARED, file, PAGE);
    pid_t sharer = SPAWN(CHECK(futex(second + 8, FUTEX_WAIT, 0, 0, NULL, 0) == 0));
    pid_t stranger = SPAWN(futex(words, FUTEX_WAIT, 0, 0, NULL, 0));
    nap();
    CHECK(futex(words, FUTEX_WAKE, 1, 0, NULL, 0) == 0);
    CHECK(futex(whole + 8, FUTEX_WAKE, 1, 0, NULL, 0) == 0);
    CHECK(futex(second + 8, FUTEX_WAKE_PRIVATE, 1, 0, NULL, 0) == 0);
    CHECK(futex(whole + PAGE + 8, FUTEX_WAKE, 1, 0, NULL, 0) == 1);
    show_ending(sharer);
    kill(stranger, SIGTERM);
    show_ending(stranger);
}
