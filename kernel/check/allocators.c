/* Stands between the allocators and their callers, so that the allocators need no code for tests.
 * The linker's option --wrap=NAME sends calls of NAME from other files to __wrap_NAME, and calls of
 * __real_NAME to the function itself. kernel.mk lists the names. */
#include "boot/boot_options.h"
#include "kernel/check/check.h"
#include "lib/string.h"

paddr_t __real_frame_alloc(void);
paddr_t __real_frame_alloc_zeroed(void);
void *__real_kmalloc(size_t size);
void *__real_kmalloc_zeroed(size_t size);

static bool is_in_kmalloc;

static bool should_fail(void)
{
    return boot_options.failalloc && allocation_should_fail();
}

paddr_t __wrap_frame_alloc(void)
{
    paddr_t frame = should_fail() ? NO_FRAME : __real_frame_alloc();
    if (CHECKED && frame != NO_FRAME) {
        memset(physical_to_kernel(frame), JUNK, PAGE_SIZE);
        leaks_note_allocation(frame, is_in_kmalloc, __builtin_frame_address(0));
    }
    return frame;
}

paddr_t __wrap_frame_alloc_zeroed(void)
{
    paddr_t frame = should_fail() ? NO_FRAME : __real_frame_alloc_zeroed();
    if (CHECKED && frame != NO_FRAME)
        leaks_note_allocation(frame, is_in_kmalloc, __builtin_frame_address(0));
    return frame;
}

static void *allocate_object(void *(*allocate)(size_t), size_t size)
{
    is_in_kmalloc = true;
    void *object = should_fail() ? NULL : allocate(size);
    is_in_kmalloc = false;
    return object;
}

void *__wrap_kmalloc(size_t size)
{
    return allocate_object(__real_kmalloc, size);
}

void *__wrap_kmalloc_zeroed(size_t size)
{
    return allocate_object(__real_kmalloc_zeroed, size);
}
