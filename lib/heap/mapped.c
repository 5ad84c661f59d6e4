#include "mapped.h"

#include "misuse.h"
#include "system.h"

struct mapped *mapped_blocks;

/* Makes the neighbours of BLOCK in the list point at it. */
static void *mapped_link(struct mapped *block)
{
    *(block->previous ? &block->previous->next : &mapped_blocks) = block;
    if (block->next)
        block->next->previous = block;
    return block + 1;
}

static struct mapped *mapped_of(void *pointer)
{
    struct mapped *block = (struct mapped *)pointer - 1;
    if ((uintptr_t)pointer % HEAP_ALIGNMENT || !mapped_blocks)
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    uintptr_t start = (uintptr_t)pointer - block->offset;
    if ((start | block->length) % HEAP_PAGE_SIZE || block->offset >= block->length)
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    return block;
}

OUT_OF_LINE void *mapped_allocate(size_t size, size_t alignment)
{
    size_t longest_offset = ALIGN_UP(sizeof(struct mapped), alignment);
    size_t length = ALIGN_UP(longest_offset + (size ? size : 1), HEAP_PAGE_SIZE);
    char *start = system_map(length);
    if (!start)
        return NULL;
    char *pointer = (char *)ALIGN_UP(start + sizeof(struct mapped), alignment);
    struct mapped *block = (struct mapped *)pointer - 1;
    *block = (struct mapped){.next = mapped_blocks, .offset = pointer - start, .length = length};
    return mapped_link(block);
}

OUT_OF_LINE void mapped_release(void *pointer)
{
    struct mapped *block = mapped_of(pointer);
    *(block->previous ? &block->previous->next : &mapped_blocks) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    system_unmap((char *)pointer - block->offset, block->length);
}

void *mapped_resize(void *pointer, size_t size)
{
    struct mapped *block = mapped_of(pointer);
    size_t offset = block->offset, length = ALIGN_UP(offset + size, HEAP_PAGE_SIZE);
    if (length == block->length)
        return pointer;
    char *start = system_remap((char *)pointer - offset, block->length, length);
    if (!start)
        return NULL;
    block = (struct mapped *)(start + offset) - 1;
    block->length = length;
    return mapped_link(block);
}

size_t mapped_usable_size(void *pointer)
{
    struct mapped *block = mapped_of(pointer);
    return block->length - block->offset;
}
