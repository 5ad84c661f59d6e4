#include "misuse.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

volatile struct misuse_record misuse_record;

static const char *misuse_describe(enum misuse kind)
{
    switch (kind) {
    case MISUSE_DOUBLE_FREE:
        return "is already free";
    case MISUSE_INVALID_FREE:
        return "is not a block that malloc returned";
    case MISUSE_OVERRUN:
        return "was written outside its bounds";
    default:
        return "is where the heap's own records were overwritten";
    }
}

void misuse_stop(enum misuse kind, const void *pointer)
{
    misuse_record.kind = kind;
    misuse_record.pointer = pointer;
    heap_print(STDERR_FILENO, "heap: %p %s\n", pointer, misuse_describe(kind));
    abort();
}

void heap_print(int file, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (write(file, line, strlen(line)) < 0)
        return; /* there is nowhere else to say it */
}
