/* Preloaded into a program, logs each change to its heap as three 64-bit words on the file
 * descriptor LOG: the old address or 0, the new address or 0, and the size. */
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef LOG
#define LOG 3
#endif

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t each);
void *__libc_realloc(void *pointer, size_t size);
void __libc_free(void *pointer);

static pid_t recorded;

/* Other processes have other heaps, so children are left out. */
__attribute__((constructor)) static void start(void)
{
    recorded = getpid();
    unsetenv("LD_PRELOAD");
}

static void *note(uintptr_t old, void *new, size_t size)
{
    uint64_t words[] = {old, (uintptr_t) new, size};
    if ((new || !size) && getpid() == recorded && write(LOG, words, sizeof words) < 0)
        recorded = 0;
    return new;
}

void *malloc(size_t size)
{
    return note(0, __libc_malloc(size), size);
}

void *calloc(size_t count, size_t each)
{
    return note(0, __libc_calloc(count, each), count * each);
}

void *realloc(void *pointer, size_t size)
{
    return note((uintptr_t)pointer, __libc_realloc(pointer, size), size);
}

void free(void *pointer)
{
    __libc_free(pointer);
    note((uintptr_t)pointer, NULL, 0);
}
