/* Blocks with boundary tags, as the free-list heap and the composite heap's bins lay them out.
 *
 *     used:  | size | the program's bytes ...                      |
 *     free:  | size | previous | next | ...                 | size |
 *                   ^ aligned to 16
 *
 * A request for k bytes takes k + 4, rounded up to 16. The size in front leads to the block
 * after. A free block repeats its size at its end, which leads from the block after back to it.
 */
#pragma once

#include "heap.h"
#include "misuse.h"

struct block {
    uint32_t header;               /* the whole block's size; its low four bits hold flags */
    struct block *previous, *next; /* only while the block is free */
} __attribute__((packed, aligned(4)));

enum block_flag {
    BLOCK_USED = 1,
    BLOCK_AFTER_FREE = 2, /* the block before is free, so its size lies just before this header */
    BLOCK_FOREIGN = 4     /* covers memory that other code took with sbrk */
};

#define BLOCK_HEADER sizeof(uint32_t)
#define BLOCK_MINIMUM ALIGN_UP(sizeof(struct block) + BLOCK_HEADER, HEAP_ALIGNMENT)

static inline size_t block_size(const struct block *block)
{
    return ALIGN_DOWN(block->header, HEAP_ALIGNMENT);
}

static inline bool block_is_free(const struct block *block)
{
    return !(block->header & BLOCK_USED);
}

/* The size of the block that a request for BYTES takes. */
static inline size_t block_size_for(size_t bytes)
{
    size_t size = ALIGN_UP(bytes + BLOCK_HEADER, HEAP_ALIGNMENT);
    return BLOCK_MINIMUM > HEAP_ALIGNMENT && size < BLOCK_MINIMUM ? BLOCK_MINIMUM : size;
}

static inline void *block_payload(const struct block *block)
{
    return (char *)block + BLOCK_HEADER;
}

static inline struct block *block_of(const void *payload)
{
    return (struct block *)((char *)payload - BLOCK_HEADER);
}

static inline struct block *block_at(const struct block *block, size_t offset)
{
    return (struct block *)((char *)block + offset);
}

static inline size_t block_distance(const struct block *from, const struct block *to)
{
    return (uintptr_t)to - (uintptr_t)from;
}

static inline struct block *block_after(const struct block *block)
{
    return block_at(block, block_size(block));
}

/* Only for a block that has BLOCK_AFTER_FREE. */
static inline struct block *block_before(const struct block *block)
{
    return (struct block *)((char *)block - ((const uint32_t *)block)[-1]);
}

/* The first place from ADDRESS on where a block can start. */
static inline struct block *block_first_from(const char *address)
{
    return block_of((void *)ALIGN_UP(address + BLOCK_HEADER, HEAP_ALIGNMENT));
}

/* The bytes to skip in BLOCK to reach ALIGNMENT: none, or enough to be a block themselves. */
static inline size_t block_gap(const struct block *block, size_t alignment)
{
    uintptr_t payload = (uintptr_t)block_payload(block);
    if (alignment == HEAP_ALIGNMENT || ALIGN_UP(payload, alignment) == payload)
        return 0;
    return ALIGN_UP(payload + BLOCK_MINIMUM, alignment) - payload;
}

/* Writes both tags of a free block. The block before it is never free: they would have merged. */
static inline void block_mark_free(struct block *block, size_t size)
{
    struct block *after = block_at(block, size);
    block->header = size;
    ((uint32_t *)after)[-1] = size;
    after->header |= BLOCK_AFTER_FREE;
}

static inline void block_mark_used(struct block *block, size_t size)
{
    block->header = size | BLOCK_USED | (block->header & BLOCK_AFTER_FREE);
}

static inline void block_push(struct block **list, struct block *block)
{
    block->previous = NULL;
    block->next = *list;
    if (*list)
        (*list)->previous = block;
    *list = block;
}

static inline void block_unlink(struct block **list, struct block *block)
{
    struct block *previous = block->previous, *next = block->next;
    if (previous)
        previous->next = next;
    else
        *list = next;
    if (next)
        next->previous = previous;
}

/* The block that the program passed to free or realloc, in a heap that ends at END. */
static inline struct block *block_in_use(void *payload, const struct block *end)
{
    struct block *block = block_of(payload);
    if ((uintptr_t)payload % HEAP_ALIGNMENT)
        misuse_stop(MISUSE_INVALID_FREE, payload);
    if (block_size(block) - 1 >= block_distance(block, end))
        misuse_stop(MISUSE_CORRUPTION, payload);
    if (block_is_free(block))
        misuse_stop(MISUSE_DOUBLE_FREE, payload);
    return block;
}
