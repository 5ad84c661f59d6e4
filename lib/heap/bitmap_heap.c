/* The bitmap heap. The blocks lie below the break; the map has pages of its own, out of reach of
 * an overrun. */
#include "bitmap.h"

#include "misuse.h"
#include "system.h"

/* The first map describes 1 MB: 8,192 blocks in 512 words. */
#define BITMAP_FIRST_CAPACITY 8192u

struct bitmap_arena bitmap_state;
static struct bitmap_arena *const arena = &bitmap_state;
static struct bitmap *const marks = &bitmap_state.bitmap;

static size_t blocks_for(size_t bytes)
{
    return bytes ? (bytes - 1) / BITMAP_BLOCK_SIZE + 1 : 1;
}

static char *address_of(size_t index)
{
    return (char *)((uintptr_t)arena->start + index * BITMAP_BLOCK_SIZE);
}

static size_t array_bytes(size_t capacity)
{
    size_t words = 2 * BITMAP_WORDS(capacity) + BITMAP_FULL_WORDS(capacity);
    return ALIGN_UP(words * sizeof(uint32_t), HEAP_PAGE_SIZE);
}

/* Makes the map, its backup and the second level long enough for COUNT blocks. */
static bool reserve_arrays(size_t count)
{
    size_t capacity = arena->capacity ? arena->capacity : BITMAP_FIRST_CAPACITY;
    while (capacity < count)
        capacity *= 2;
    if (capacity == arena->capacity)
        return true;
    uint32_t *map = system_map(array_bytes(capacity));
    if (!map)
        return false;

    uint32_t *backup = map + BITMAP_WORDS(capacity), *full = backup + BITMAP_WORDS(capacity);
    if (marks->map) {
        memcpy(map, marks->map, BITMAP_WORDS(marks->count) * sizeof *map);
        memcpy(backup, marks->backup, BITMAP_WORDS(marks->count) * sizeof *map);
        memcpy(full, marks->full, BITMAP_FULL_WORDS(marks->count) * sizeof *map);
        system_unmap(marks->map, array_bytes(arena->capacity));
    }
    marks->map = map;
    marks->backup = backup;
    marks->full = full;
    arena->capacity = capacity;
    return true;
}

static void mark_allocation(size_t index, size_t length)
{
    bitmap_set(marks, index, 1, BITMAP_HEAD);
    bitmap_set(marks, index + 1, length - 1, BITMAP_BODY);
}

/* Adds at least BYTES of free blocks. What other code took with sbrk meanwhile is marked used. */
static bool grow_arena(size_t bytes)
{
    char *old_break = system_break();
    if (!marks->count)
        arena->start = (char *)ALIGN_UP(old_break, BITMAP_BLOCK_SIZE);
    size_t old_count = marks->count;
    size_t first = old_count ? blocks_for(old_break - arena->start) : 0;
    size_t count = ALIGN_UP(first + blocks_for(bytes), BITMAP_PER_WORD);
    size_t growth = address_of(count) - old_break;
    if (!system_raise_break(growth))
        return false;
    if (!reserve_arrays(count)) {
        system_lower_break(growth);
        return false;
    }
    marks->count = count;
    if (first > old_count)
        mark_allocation(old_count, first - old_count);
    return true;
}

/* The first run of LENGTH free blocks that starts at ALIGNMENT, or the count of blocks. */
static size_t first_fit(size_t length, size_t alignment)
{
    size_t index = marks->lowest_free = bitmap_next_free(marks, marks->lowest_free);
    while (index < marks->count) {
        uintptr_t address = (uintptr_t)address_of(index);
        size_t gap = (-address & (alignment - 1)) / BITMAP_BLOCK_SIZE;
        size_t run = bitmap_run(marks, index, gap + length, BITMAP_FREE);
        if (run == gap + length)
            return index + gap;
        index = bitmap_next_free(marks, index + run);
    }
    return marks->count;
}

static void *bitmap_allocate(size_t bytes, size_t alignment)
{
    size_t length = blocks_for(bytes), index;
    while ((index = first_fit(length, alignment)) == marks->count) {
        if (!grow_arena(bytes + alignment))
            return NULL;
    }
    mark_allocation(index, length);
    return address_of(index);
}

/* The head of the allocation that the program passed to free or realloc. */
static size_t head_of(void *pointer)
{
    size_t index = ((uintptr_t)pointer - (uintptr_t)arena->start) / BITMAP_BLOCK_SIZE;
    if (index >= marks->count || pointer != address_of(index))
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    enum bitmap_mark mark = bitmap_get(marks, index);
    if (mark != BITMAP_HEAD)
        misuse_stop(mark == BITMAP_FREE ? MISUSE_DOUBLE_FREE : MISUSE_INVALID_FREE, pointer);
    return index;
}

static size_t length_from(size_t head)
{
    return 1 + bitmap_run(marks, head + 1, SIZE_MAX, BITMAP_BODY);
}

/* There is nothing to merge: free blocks that touch are already one run. */
static void bitmap_release(void *pointer)
{
    size_t head = head_of(pointer);
    bitmap_set(marks, head, length_from(head), BITMAP_FREE);
}

static void *bitmap_resize(void *pointer, size_t bytes)
{
    size_t head = head_of(pointer), length = length_from(head), wanted = blocks_for(bytes);
    if (wanted <= length)
        bitmap_set(marks, head + wanted, length - wanted, BITMAP_FREE);
    else if (bitmap_run(marks, head + length, wanted - length, BITMAP_FREE) == wanted - length)
        bitmap_set(marks, head + length, wanted - length, BITMAP_BODY);
    else
        return NULL;
    return pointer;
}

static size_t bitmap_usable_size(void *pointer)
{
    return length_from(head_of(pointer)) * BITMAP_BLOCK_SIZE;
}

const struct heap bitmap_heap = {
    "bitmap", bitmap_allocate, bitmap_release, bitmap_resize, bitmap_usable_size,
};
