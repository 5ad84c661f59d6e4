/* How a heap stops a program that has misused it. */
#pragma once

enum misuse {
    MISUSE_NONE,
    MISUSE_DOUBLE_FREE,
    MISUSE_INVALID_FREE,
    MISUSE_OVERRUN,   /* bytes just outside the block were written */
    MISUSE_CORRUPTION /* the heap's own records were overwritten */
};

/* Left for the crash report to read. */
struct misuse_record {
    enum misuse kind;
    const void *pointer;
};
extern volatile struct misuse_record misuse_record;

/* Says what is wrong with POINTER on standard error, and aborts. */
_Noreturn void misuse_stop(enum misuse kind, const void *pointer) __attribute__((cold));

/* Like dprintf, which a heap cannot call because it allocates a buffer. */
void heap_print(int file, const char *format, ...) __attribute__((format(printf, 2, 3)));
