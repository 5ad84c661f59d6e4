/* The headers here compile the real allocators of lib/heap into a lesson, beside glibc's malloc. */
#pragma once

#include "../lesson.h"

#include "../../../../lib/heap/mapped.c"
#include "../../../../lib/heap/misuse.c"
#include "../../../../lib/heap/system.c"

static inline void *take(const struct heap *heap, size_t bytes)
{
    void *block = heap->allocate(bytes, HEAP_ALIGNMENT);
    require(block, heap->name);
    return block;
}

/* The same numbers on every run, from 0 up to LIMIT. */
static inline unsigned pseudo_random(unsigned limit)
{
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    return (state >> 16) % limit;
}
