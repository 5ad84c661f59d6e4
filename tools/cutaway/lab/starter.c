/* A starting point for the allocator lab. It is correct and fast, and it wastes nearly everything,
 * because it never uses a freed block again. Try it:
 *
 *     cutaway lab --heap THIS-FILE.c
 *
 * The rules:
 *   - Define malloc, free and realloc. Every block's address is a multiple of 16.
 *   - Get memory from sbrk and mmap (and brk, munmap, mremap). Static data counts as memory held.
 *   - printf and assert work, and their instructions count.
 *
 * Some steps, each of which shows in the figures: keep freed blocks on a list; split a block that
 * is too large; merge free neighbours; keep a list for each range of sizes; let realloc grow a
 * block where it lies.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALIGNMENT 16

/* Lies just before each block. */
struct header {
    size_t size;
};

static struct header *header_of(void *block)
{
    return (struct header *)block - 1;
}

void *malloc(size_t size)
{
    /* The block starts at the first multiple of 16 that leaves room for its header. */
    char *end = sbrk(0);
    size_t padding = -((uintptr_t)end + sizeof(struct header)) % ALIGNMENT;
    size_t offset = padding + sizeof(struct header);
    if (size > INTPTR_MAX - offset || sbrk(offset + size) == (void *)-1)
        return NULL;

    void *block = end + offset;
    header_of(block)->size = size;
    return block;
}

void free(void *block)
{
    (void)block; /* yours to write */
}

void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    size_t old_size = header_of(block)->size;
    if (size <= old_size)
        return block;

    void *moved = malloc(size);
    if (moved) {
        memcpy(moved, block, old_size);
        free(block);
    }
    return moved;
}
