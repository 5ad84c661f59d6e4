/* What the cases about threads share. */
#pragma once

#include "tests/linux/case.h"

#include <linux/futex.h>
#include <pthread.h>

#define THREAD_FLAGS (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)

/* The stack is small, so that many threads fit. */
static inline int try_to_start(pthread_t *thread, void *(*work)(void *), void *argument)
{
    pthread_attr_t wishes;
    pthread_attr_init(&wishes);
    pthread_attr_setstacksize(&wishes, 16 * PAGE);
    return pthread_create(thread, &wishes, work, argument);
}

static inline pthread_t start(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    CHECK(try_to_start(&thread, work, argument) == 0);
    return thread;
}

static inline void *join(pthread_t thread)
{
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

/* Long enough for every other thread to get to where it waits. */
static inline void nap(void)
{
    usleep(50000);
}

static inline long futex(void *word, int operation, int value, uintptr_t timeout_or_count,
                         void *other, int other_value)
{
    return syscall(SYS_futex, word, operation, value, timeout_or_count, other, other_value);
}

static inline const char *status_line(const char *name)
{
    return strtok(strstr(text_of("/proc/self/status"), name), "\n");
}
