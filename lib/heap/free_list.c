#include "free_list.h"

#include "system.h"

struct free_list free_list_state;
static struct free_list *const list = &free_list_state;

/* Frees SIZE bytes at BLOCK, as one block with any free neighbour. */
static struct block *free_list_merge(struct block *block, size_t size)
{
    struct block *after = block_at(block, size);
    if (block_is_free(after)) {
        block_unlink(&list->head, after);
        size += block_size(after);
    }
    if (block->header & BLOCK_AFTER_FREE) {
        block->header &= ~BLOCK_USED; /* so that a second free is noticed */
        block = block_before(block);
        block_unlink(&list->head, block);
        size += block_size(block);
    }
    block_mark_free(block, size);
    block_push(&list->head, block);
    return block;
}

/* Cuts a used BLOCK in two at OFFSET, and returns the second part. */
static struct block *free_list_split(struct block *block, size_t offset)
{
    struct block *rest = block_at(block, offset);
    rest->header = (block_size(block) - offset) | BLOCK_USED;
    block_mark_used(block, offset);
    return rest;
}

/* Frees what a used BLOCK has beyond SIZE, if that is enough to be a block. */
static void free_list_trim(struct block *block, size_t size)
{
    size_t spare = block_size(block) - size;
    if (spare >= BLOCK_MINIMUM)
        free_list_merge(free_list_split(block, size), spare);
}

static void free_list_take(struct block *block)
{
    block_unlink(&list->head, block);
    block->header |= BLOCK_USED;
    block_after(block)->header &= ~BLOCK_AFTER_FREE;
}

/* Raises the break by whole pages, and returns a free block of at least SIZE, or NULL. */
static struct block *free_list_grow(size_t size)
{
    char *old_break = system_break();
    bool adjoins = list->end && old_break == block_payload(list->end);
    struct block *block = adjoins ? list->end : block_first_from(old_break);
    size = ALIGN_UP(size, HEAP_PAGE_SIZE);
    if (!system_raise_break((uintptr_t)block_payload(block) - (uintptr_t)old_break + size))
        return NULL;

    if (!list->end)
        list->first = block;
    else if (!adjoins)
        list->end->header |= block_distance(list->end, block) | BLOCK_FOREIGN;
    if (!adjoins)
        block->header = BLOCK_USED;
    list->end = block_at(block, size);
    list->end->header = BLOCK_USED;
    return free_list_merge(block, size);
}

static struct block *free_list_first_fit(size_t size, size_t alignment)
{
    for (struct block *block = list->head; block; block = block->next) {
        if (block < list->first || block >= list->end || !block_is_free(block))
            misuse_stop(MISUSE_CORRUPTION, block_payload(block));
        if (block_gap(block, alignment) + size <= block_size(block))
            return block;
    }
    return NULL;
}

static void *free_list_allocate(size_t bytes, size_t alignment)
{
    size_t size = block_size_for(bytes);
    struct block *block = free_list_first_fit(size, alignment);
    if (!block)
        block = free_list_grow(size + alignment + BLOCK_MINIMUM);
    if (!block)
        return NULL;

    free_list_take(block);
    size_t gap = block_gap(block, alignment);
    if (gap) {
        struct block *aligned = free_list_split(block, gap);
        free_list_merge(block, gap);
        block = aligned;
    }
    free_list_trim(block, size);
    return block_payload(block);
}

static struct block *free_list_block(void *pointer)
{
    if (pointer < (void *)list->first || pointer >= (void *)list->end)
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    return block_in_use(pointer, list->end);
}

static void free_list_release(void *pointer)
{
    struct block *block = free_list_block(pointer);
    free_list_merge(block, block_size(block));
}

/* A block grows in place by swallowing the free block after it. */
static void *free_list_resize(void *pointer, size_t bytes)
{
    struct block *block = free_list_block(pointer), *after = block_after(block);
    size_t size = block_size_for(bytes);
    if (size > block_size(block)) {
        size_t joined = block_size(block) + block_size(after);
        if (!block_is_free(after) || joined < size)
            return NULL;
        free_list_take(after);
        block_mark_used(block, joined);
    }
    free_list_trim(block, size);
    return pointer;
}

static size_t free_list_usable_size(void *pointer)
{
    return block_size(free_list_block(pointer)) - BLOCK_HEADER;
}

const struct heap free_list_heap = {
    "free-list", free_list_allocate, free_list_release, free_list_resize, free_list_usable_size,
};
