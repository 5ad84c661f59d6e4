/* The heap that HEAP names, with a lock around each of its functions. A program with threads uses
 * these, so the allocators themselves need not know that there are threads. */
#pragma once

#include "heap.h"
#include "lock.h"

static struct heap_lock lock = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void locked_enter(void)
{
    heap_lock_take(&lock);
}

static void locked_leave(void)
{
    heap_lock_give(&lock);
}

OUT_OF_LINE static void *locked_allocate(size_t size, size_t alignment)
{
    locked_enter();
    void *pointer = HEAP.allocate(size, alignment);
    locked_leave();
    return pointer;
}

OUT_OF_LINE static void locked_release(void *pointer)
{
    locked_enter();
    HEAP.release(pointer);
    locked_leave();
}

OUT_OF_LINE static void *locked_reallocate(void *pointer, size_t size)
{
    locked_enter();
    pointer = heap_reallocate(&HEAP, pointer, size);
    locked_leave();
    return pointer;
}

OUT_OF_LINE static size_t locked_usable_size(void *pointer)
{
    locked_enter();
    size_t size = HEAP.usable_size(pointer);
    locked_leave();
    return size;
}

/* fork copies only the thread that calls it. If another thread were inside the heap just then, the
 * child would get half-changed records, and a lock that nobody will release. */
__attribute__((constructor(101))) static void locked_guard_fork(void)
{
    pthread_atfork(locked_enter, locked_leave, locked_leave);
}
