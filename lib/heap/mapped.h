/* Large blocks that each have a mapping of their own, so that freeing one returns its memory to
 * the kernel at once.
 *
 *     | (skipped for alignment) | struct mapped | the program's bytes ...      |
 *     ^ a page boundary                                        a page boundary ^
 */
#pragma once

#include "heap.h"

struct mapped {
    struct mapped *previous, *next; /* lets a debugger find them all */
    size_t offset;                  /* from the mapping's start to the program's bytes */
    size_t length;                  /* of the whole mapping */
};
extern struct mapped *mapped_blocks;

/* These four are as in struct heap. */
void *mapped_allocate(size_t size, size_t alignment);
void mapped_release(void *pointer);
void *mapped_resize(void *pointer, size_t size);
size_t mapped_usable_size(void *pointer);
