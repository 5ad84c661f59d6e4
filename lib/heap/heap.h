/* The interface that all five allocators share. malloc.c builds the C library's names on it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Every block is aligned at least this well, as the i386 ABI asks. */
#define HEAP_ALIGNMENT 16u
#define HEAP_PAGE_SIZE 4096u

/* A request's size plus its alignment stays below this, so no heap's arithmetic can wrap. */
#define HEAP_REQUEST_LIMIT 0x7fff0000u

#define ALIGN_DOWN(value, unit) ((uintptr_t)(value) & ~((uintptr_t)(unit) - (1)))
#define ALIGN_UP(value, unit) ALIGN_DOWN((uintptr_t)(value) + ((unit) - (1)), unit)

/* Keeps a rare path out of its caller, whose common path then has few registers to save. */
#define OUT_OF_LINE __attribute__((noinline))

struct heap {
    const char *name;

    /* A block of at least SIZE bytes, or NULL. SIZE may be 0. ALIGNMENT is a power of two, from
     * HEAP_ALIGNMENT up. */
    void *(*allocate)(size_t size, size_t alignment);

    void (*release)(void *pointer);

    /* Makes the block hold SIZE bytes, if this heap knows a cheaper way than a new block and a
     * copy. Returns where the contents now are, or NULL having changed nothing. */
    void *(*resize)(void *pointer, size_t size);

    /* How many bytes the program may use: what it asked for, and any rounding. */
    size_t (*usable_size)(void *pointer);
};

extern const struct heap free_list_heap, bitmap_heap, pool_heap, composite_heap, page_heap;

static inline void *heap_move(const struct heap *heap, void *pointer, size_t size)
{
    size_t old_size = heap->usable_size(pointer);
    void *moved = heap->allocate(size, HEAP_ALIGNMENT);
    if (moved) {
        memcpy(moved, pointer, old_size < size ? old_size : size);
        heap->release(pointer);
    }
    return moved;
}

/* What realloc does: resizes if HEAP can, and otherwise moves. On failure the block is kept. */
static inline void *heap_reallocate(const struct heap *heap, void *pointer, size_t size)
{
    void *resized = heap->resize(pointer, size);
    return resized ? resized : heap_move(heap, pointer, size);
}
