/* printf-style formatting: %c %s %d %u %o %x, the flags - and 0, a width, a precision for
 * strings, and ll for 64-bit numbers. */
#pragma once

#include <stdarg.h>

#include "lib/base.h"

/* Somewhere for text to go. Embed it in a structure that holds the destination's state. */
struct sink {
    void (*put)(struct sink *sink, char byte);
};

void print(struct sink *sink, const char *format, ...) PRINTF_LIKE(2);
void vprint(struct sink *sink, const char *format, va_list arguments);

/* Prints SIZE bytes as two hexadecimal digits each. */
void print_hex(struct sink *sink, const void *bytes, size_t size);

/* Formats into TEXT, cutting what does not fit in SIZE bytes with the final zero. */
void format_text(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);
void vformat_text(char *text, size_t size, const char *format, va_list arguments);
