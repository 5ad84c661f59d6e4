/* What every lesson uses. The helpers here are whole in their headers, so that a lesson stays one
 * file; and none calls malloc, so that they leave the heap as the lesson made it. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KB 1024u
#define MB (1024u * KB)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A pointer as a number, to print with 0x%08x or to do sums with. */
#define ADDRESS(pointer) ((unsigned)(uintptr_t)(pointer))

/* Lines go out as they are finished, so that a crash loses none. */
__attribute__((constructor)) static void buffer_by_line(void)
{
    static char buffer[256];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

static inline void heading(const char *title)
{
    static int number;
    printf("%s== %d. %s ==\n", number ? "\n" : "", number + 1, title);
    number++;
}

__attribute__((noreturn)) static inline void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

/* Ends the lesson if a call that it depends on has failed. */
static inline void require(bool succeeded, const char *what)
{
    if (!succeeded) {
        fprintf(stderr, "%s: %s\n", what, strerror(errno));
        exit(EXIT_FAILURE);
    }
}

/* It is assembly because the word may be padding, which --check does not let C read. */
static inline unsigned word_at(unsigned address)
{
    unsigned word;
    __asm__ volatile("movl (%1), %0" : "=r"(word) : "r"(address) : "memory");
    return word;
}
