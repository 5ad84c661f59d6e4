/* The threads of a checked program. The list changes only under HOLD_HEAP. */
#pragma once

#include <pthread.h>

#include "lib/check/check.h"

enum thread_state {
    UNUSED,
    STARTING,
    RUNNING,
    ENDED /* its record is kept while there is room, to know pointers into its stack */
};

struct thread {
    enum thread_state state;
    void *(*function)(void *);
    void *argument;
    size_t stack_size; /* 0 if the program has supplied the memory */

    /* The thread fills in the rest as it starts. */
    pthread_t pointer;
    struct stack stack;
    const struct frame *const *entry_frame;
    const uint32_t *signature;
};

/* The first is the thread that runs main. */
extern struct thread *threads;
extern unsigned thread_count;

/* An address below all the live frames of another thread that is running. */
uint32_t thread_lowest_in_use(const struct thread *thread);

bool is_stack_of_ended_thread(uint32_t address);
