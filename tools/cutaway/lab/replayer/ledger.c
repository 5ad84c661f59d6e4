/* Watches the allocator's calls of brk, mmap, munmap and mremap, under their public names and
 * under those that glibc uses within itself. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replayer.h"

#define PAGE_SIZE 4096u
#define ALIAS(name) __attribute__((alias(#name)))

extern char __data_start[], _end[];

size_t ledger_peak;
uint64_t ledger_instructions;

static bool is_mapped[1u << 20]; /* by page */
static size_t mapped_bytes;
static char *first_break;

void ledger_open(void)
{
    first_break = sbrk(0);
}

static void set_mapped(const void *start, size_t size, bool mapped)
{
    bool *page = &is_mapped[(uintptr_t)start / PAGE_SIZE];
    for (size_t offset = 0; offset < size; offset += PAGE_SIZE, page++) {
        mapped_bytes += (mapped - *page) * PAGE_SIZE;
        *page = mapped;
    }
}

/* Enters a call that returned one range of pages and bought another. Either may be empty. */
static void enter(const void *returned, size_t returned_size, const void *bought, size_t size)
{
    uint64_t before = instruction_count();
    if (first_break) {
        set_mapped(returned, returned_size, false);
        set_mapped(bought, size, true);
        char *now = sbrk(0);
        size_t held = mapped_bytes + (now > first_break ? now - first_break : 0);
        ledger_peak = held > ledger_peak ? held : ledger_peak;
    }
    ledger_instructions += instruction_count() - before;
}

static bool lies_within(const char *start, size_t size, const char *low, const char *high)
{
    return start >= low && start <= high && size <= (size_t)(high - start);
}

bool ledger_holds(const char *start, size_t size)
{
    if (lies_within(start, size, first_break, sbrk(0)))
        return true;
    if (lies_within(start, size, __data_start, _end))
        return !library_heap_overlaps(start, size);
    uint64_t end = (uint64_t)(uintptr_t)start + size;
    for (uint64_t page = (uintptr_t)start / PAGE_SIZE; page * PAGE_SIZE < end; page++) {
        if (page >= sizeof is_mapped || !is_mapped[page])
            return false;
    }
    return true;
}

__typeof__(brk) __real_brk, __wrap___brk ALIAS(__wrap_brk);
__typeof__(mmap) __wrap___mmap ALIAS(__wrap_mmap);
__typeof__(mmap64) __real_mmap64, __wrap___mmap64 ALIAS(__wrap_mmap64);
__typeof__(munmap) __real_munmap, __wrap___munmap ALIAS(__wrap_munmap);
__typeof__(mremap) __real_mremap, __wrap___mremap ALIAS(__wrap_mremap);

int __wrap_brk(void *end)
{
    int result = __real_brk(end);
    if (first_break)
        enter(NULL, 0, NULL, 0);
    return result;
}

void *__wrap_mmap(void *start, size_t size, int protection, int flags, int file, off_t offset)
{
    start = __real_mmap(start, size, protection, flags, file, offset);
    if (start != MAP_FAILED)
        enter(NULL, 0, start, size);
    return start;
}

void *__wrap_mmap64(void *start, size_t size, int protection, int flags, int file, off64_t offset)
{
    start = __real_mmap64(start, size, protection, flags, file, offset);
    if (start != MAP_FAILED)
        enter(NULL, 0, start, size);
    return start;
}

int __wrap_munmap(void *start, size_t size)
{
    int result = __real_munmap(start, size);
    if (result == 0)
        enter(start, size, NULL, 0);
    return result;
}

void *__wrap_mremap(void *old_start, size_t old_size, size_t size, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *wanted = flags & MREMAP_FIXED ? va_arg(rest, void *) : NULL;
    va_end(rest);
    void *start = __real_mremap(old_start, old_size, size, flags, wanted);
    if (start != MAP_FAILED)
        enter(old_start, old_size, start, size);
    return start;
}
