#include "system.h"

#include <sys/mman.h>
#include <unistd.h>

/* glibc declares these only under _GNU_SOURCE, which a file that includes this one may lack. */
#ifndef MREMAP_MAYMOVE
#define MREMAP_MAYMOVE 1
void *mremap(void *start, size_t old_bytes, size_t new_bytes, int flags, ...);
#endif

struct system_account system_account;

/* Enters one system call in the account. */
static bool system_count(bool succeeded, size_t bought, size_t returned)
{
    system_account.calls++;
    if (succeeded)
        system_account.held += bought - returned;
    return succeeded;
}

char *system_break(void)
{
    return sbrk(0);
}

bool system_raise_break(size_t bytes)
{
    return bytes <= INT32_MAX && system_count(sbrk(bytes) != (void *)-1, bytes, 0);
}

void system_lower_break(size_t bytes)
{
    system_count(sbrk(-(intptr_t)bytes) != (void *)-1, 0, bytes);
}

void *system_map(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return system_count(start != MAP_FAILED, bytes, 0) ? start : NULL;
}

void system_unmap(void *start, size_t bytes)
{
    system_count(munmap(start, bytes) == 0, 0, bytes);
}

void *system_remap(void *start, size_t old_bytes, size_t new_bytes)
{
    start = mremap(start, old_bytes, new_bytes, MREMAP_MAYMOVE);
    return system_count(start != MAP_FAILED, new_bytes, old_bytes) ? start : NULL;
}

bool system_forbid(void *start, size_t bytes)
{
    start = mmap(start, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    return system_count(start != MAP_FAILED, 0, 0);
}
