/* The C library's allocation functions, on top of the heap that HEAP names. A program that defines
 * these replaces glibc's allocator, for glibc's own calls and for C++'s new as well. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "heap.h"
#include "locked.h"

#define PUBLIC __attribute__((visibility("default")))

/* From this size on, calloc has the kernel supply zeros. */
#define CLEAR_BY_KERNEL_FROM (128u * 1024)

/* Tells a debugger which heap the program has. */
__attribute__((used)) static const struct heap *const cutaway_heap = &HEAP;

OUT_OF_LINE static void *malloc_fail(int error)
{
    errno = error;
    return NULL;
}

static inline void *malloc_aligned(size_t size, size_t alignment)
{
    if (alignment >= HEAP_REQUEST_LIMIT || size >= HEAP_REQUEST_LIMIT - alignment)
        return malloc_fail(ENOMEM);
    alignment = alignment < HEAP_ALIGNMENT ? HEAP_ALIGNMENT : alignment;
    void *pointer =
        may_have_threads() ? locked_allocate(size, alignment) : HEAP.allocate(size, alignment);
    return pointer ? pointer : malloc_fail(ENOMEM);
}

PUBLIC void *malloc(size_t size)
{
    return malloc_aligned(size, HEAP_ALIGNMENT);
}

PUBLIC void free(void *pointer)
{
    if (!pointer)
        return;
    if (may_have_threads())
        locked_release(pointer);
    else
        HEAP.release(pointer);
}

/* Whole pages that are discarded read as zeros, and need no frame until they are touched. */
static void malloc_clear(char *start, size_t size)
{
    char *first = (char *)ALIGN_UP(start, HEAP_PAGE_SIZE);
    char *last = (char *)ALIGN_DOWN(start + size, HEAP_PAGE_SIZE);
    if (size >= CLEAR_BY_KERNEL_FROM && madvise(first, last - first, MADV_DONTNEED) == 0) {
        memset(start, 0, first - start);
        memset(last, 0, start + size - last);
    } else {
        memset(start, 0, size);
    }
}

PUBLIC void *calloc(size_t count, size_t each)
{
    size_t size;
    if (__builtin_mul_overflow(count, each, &size))
        return malloc_fail(ENOMEM);
    void *pointer = malloc_aligned(size, HEAP_ALIGNMENT);
    if (pointer)
        malloc_clear(pointer, size);
    return pointer;
}

PUBLIC void *realloc(void *pointer, size_t size)
{
    if (!pointer)
        return malloc(size);
    if (!size) { /* as in glibc */
        free(pointer);
        return NULL;
    }
    if (size >= HEAP_REQUEST_LIMIT)
        return malloc_fail(ENOMEM);
    pointer = may_have_threads() ? locked_reallocate(pointer, size)
                                 : heap_reallocate(&HEAP, pointer, size);
    return pointer ? pointer : malloc_fail(ENOMEM);
}

static bool is_power_of_two(size_t value)
{
    return value && !(value & (value - 1));
}

PUBLIC void *aligned_alloc(size_t alignment, size_t size)
{
    return is_power_of_two(alignment) ? malloc_aligned(size, alignment) : malloc_fail(EINVAL);
}

PUBLIC int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *pointer = aligned_alloc(alignment, size);
    if (!pointer)
        return ENOMEM;
    *result = pointer;
    return 0;
}

/* The older forms. memalign rounds its alignment up to a power of two. */

PUBLIC void *memalign(size_t alignment, size_t size)
{
    size_t power = HEAP_ALIGNMENT;
    while (power && power < alignment)
        power *= 2;
    return aligned_alloc(power, size);
}

PUBLIC void *valloc(size_t size)
{
    return aligned_alloc(HEAP_PAGE_SIZE, size);
}

PUBLIC void *pvalloc(size_t size)
{
    return valloc(size < HEAP_REQUEST_LIMIT ? ALIGN_UP(size, HEAP_PAGE_SIZE) : size);
}

PUBLIC size_t malloc_usable_size(void *pointer)
{
    if (!pointer)
        return 0;
    return may_have_threads() ? locked_usable_size(pointer) : HEAP.usable_size(pointer);
}
