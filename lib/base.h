/* What every file needs: fixed-width types, a few macros, and assertions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KB 1024u
#define MB (1024u * KB)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The structure of TYPE whose MEMBER is at POINTER. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - (offsetof(type, member))))

/* A GNU attribute: the compiler checks the function's arguments as it checks those of printf. */
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Stops the machine because the kernel has a bug. Nothing that a program does may lead here. */
_Noreturn void panic(const char *format, ...) PRINTF_LIKE(1);

/* States an invariant: something that is true here unless the kernel has a bug. */
#define ASSERT(truth) ((truth) ? (void)0 : panic("%s:%d: %s is false", __FILE__, __LINE__, #truth))

/* CHECKED is 1 in the checking kernel. That kernel fills free memory with the byte JUNK, so that
 * code which uses such memory fails soon, and always in the same way. */
#ifndef CHECKED
#define CHECKED 0
#endif
#define JUNK 0x5A
