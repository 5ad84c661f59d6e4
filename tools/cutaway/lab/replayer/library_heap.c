/* Serves the C library's few requests, such as printf's buffer. It never reuses memory. */
#include <string.h>

#include "replayer.h"

struct piece {
    size_t size;
} __attribute__((aligned(16)));

static struct piece arena[4096], *unused = arena;

bool library_heap_overlaps(const char *start, size_t size)
{
    return start < (char *)arena + sizeof arena && start + size > (char *)arena;
}

void *__wrap_malloc(size_t size)
{
    size_t pieces = 2 + size / sizeof *arena;
    if (pieces > sizeof arena / sizeof *arena - (unused - arena))
        return NULL;
    struct piece *header = unused;
    header->size = size;
    unused += pieces;
    return header + 1;
}

void *__wrap_calloc(size_t count, size_t each)
{
    size_t size;
    return __builtin_mul_overflow(count, each, &size) ? NULL : __wrap_malloc(size);
}

void *__wrap_realloc(void *pointer, size_t size)
{
    void *moved = __wrap_malloc(size);
    if (moved && pointer) {
        size_t old_size = ((struct piece *)pointer)[-1].size;
        memcpy(moved, pointer, old_size < size ? old_size : size);
    }
    return moved;
}

void __wrap_free(void *pointer)
{
    (void)pointer;
}
