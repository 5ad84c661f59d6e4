/* printf's and scanf's families. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/check/library.h"

#define LONGEST_SCANF_FORMAT 256
#define MOST_CONVERSIONS 32
#define LONGEST_FIELD (1 << 16) /* it is the bound for what has no guard after it */

/* Passes over a length modifier. Gives the size of an integer that has it. */
static size_t take_size(const char **format, bool *is_long)
{
    const char *modifier = *format;
    *format += strspn(*format, "hlLqjzt");
    *is_long = *modifier == 'l';
    if (*modifier == 'h')
        return modifier[1] == 'h' ? 1 : 2;
    return *format > modifier && (strchr("Lqj", *modifier) || modifier[1] == 'l') ? 8 : 4;
}

void need_printf_arguments(const char *format, const uint32_t *arguments)
{
    need_string(format, SIZE_MAX);
    if (strchr(format, '$'))
        return; /* the arguments may be numbered */
    while (*(format += strcspn(format, "%"))) {
        size_t precision = SIZE_MAX;
        format += 1 + strspn(format + 1, "-+ #'I0123456789");
        if (*format == '*')
            format++, arguments++;
        if (*format == '.' && format[1] == '*')
            format += 2, precision = *arguments++;
        else if (*format == '.')
            precision = strtoul(format + 1, (char **)&format, 10);
        bool is_long, is_long_double = *format == 'L';
        size_t size = take_size(&format, &is_long);
        if (*format == 's' && !is_long)
            need_string((const char *)*arguments, precision);
        if (*format && strchr("aAeEfFgG", *format))
            arguments += is_long_double ? 3 : 2;
        else if (*format != '%' && *format != 'm')
            arguments += size == 8 ? 2 : 1;
        format += *format != '\0';
    }
}

static int print_into(char *to, size_t most, const char *format, va_list arguments)
{
    if ((uint32_t)format >= NEAR_NULL)
        need_printf_arguments(format, (const uint32_t *)arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0)
        need_room(to, (size_t)length < most ? (size_t)length + 1 : most);
    forget_rooms();
    return most == SIZE_MAX ? vsprintf(to, format, arguments)
                            : vsnprintf(to, most, format, arguments);
}

/* On the i386, a va_list is only a pointer, so it can be used twice. */
WRAPPER(int, sprintf, char *to, const char *format, ...)
{
    ENTER();
    va_list arguments;
    va_start(arguments, format);
    int result = print_into(to, SIZE_MAX, format, arguments);
    va_end(arguments);
    return result;
}

WRAPPER(int, snprintf, char *to, size_t most, const char *format, ...)
{
    ENTER();
    va_list arguments;
    va_start(arguments, format);
    int result = print_into(to, most, format, arguments);
    va_end(arguments);
    return result;
}

struct conversion {
    char *to;
    size_t size; /* 0 for a string */
    bool is_count;
};

/* Lists what FORMAT will assign, and copies it with a width for each string. So a string that is
 * too long overruns its array by one byte only, which does no harm before it is reported. */
static int bound_format(const char *format, char *bounded, char *const *arguments,
                        struct conversion *conversions)
{
    int count = 0;
    for (const char *start = format; *format; start = format) {
        if (*format++ != '%') {
            *bounded++ = *start;
            continue;
        }
        bool is_assigned = *format != '*' && *format != '%', is_long;
        const char *digits = format += *format == '*';
        size_t width = isdigit(*format) ? strtoul(format, (char **)&format, 10) : 0;
        const char *modifier = format;
        size_t size = take_size(&format, &is_long);
        char letter = *format;
        if (letter == '[')
            format += 2 + (format[1] == '^'), format += strcspn(format, "]");
        format += *format != '\0';
        if (letter == '$' || letter == 'm' || count == MOST_CONVERSIONS)
            return -1;

        bool is_string = (letter == 's' || letter == '[') && !is_long;
        if (letter == 'c')
            size = width ? width : 1;
        else if (letter && strchr("aAeEfFgG", letter))
            size = size == 8 ? sizeof(long double) : is_long ? sizeof(double) : sizeof(float);
        if (is_assigned)
            conversions[count++] =
                (struct conversion){*arguments++, is_string ? 0 : size, letter == 'n'};
        size_t room =
            is_assigned && is_string ? room_at(arguments[-1], LONGEST_FIELD) : LONGEST_FIELD;
        if (room < LONGEST_FIELD && (!width || width > room))
            bounded += sprintf(bounded, "%.*s%zu", digits - start, start, room ? room : 1),
                start = modifier;
        bounded = mempcpy(bounded, start, format - start);
    }
    *bounded = '\0';
    return count;
}

/* Reads from FILE, or else from STRING. */
static int scan(FILE *file, const char *string, const char *format, va_list arguments)
{
    const struct frame *frame = entry_frame;
    char bounded[4 * LONGEST_SCANF_FORMAT];
    struct conversion conversions[MOST_CONVERSIONS];
    bool is_short = need_string(format, LONGEST_SCANF_FORMAT) < LONGEST_SCANF_FORMAT;
    int count = is_short ? bound_format(format, bounded, (char **)arguments, conversions) : -1;
    for (int i = 0; i < count; i++)
        need_access(conversions[i].to, conversions[i].size ? conversions[i].size : 1, true);

    format = count < 0 ? format : bounded;
    int result = string ? vsscanf(string, format, arguments) : vfscanf(file, format, arguments);
    entry_frame = frame; /* the library may have called realloc */
    for (int i = 0, left = result; i < count && (left > 0 || conversions[i].is_count); i++) {
        char *to = conversions[i].to;
        if (conversions[i].size)
            unset_clear(to, conversions[i].size);
        else
            need_room(to, strlen(to) + 1);
        left -= !conversions[i].is_count;
    }
    forget_rooms();
    return result;
}

WRAPPER(int, scanf, const char *format, ...)
{
    ENTER();
    va_list arguments;
    va_start(arguments, format);
    int result = scan(stdin, NULL, format, arguments);
    va_end(arguments);
    return result;
}

WRAPPER(int, fscanf, FILE *file, const char *format, ...)
{
    ENTER();
    need_open(file);
    va_list arguments;
    va_start(arguments, format);
    int result = scan(file, NULL, format, arguments);
    va_end(arguments);
    return result;
}

WRAPPER(int, sscanf, const char *string, const char *format, ...)
{
    ENTER();
    need_string(string, SIZE_MAX);
    va_list arguments;
    va_start(arguments, format);
    int result = scan(NULL, string, format, arguments);
    va_end(arguments);
    return result;
}
