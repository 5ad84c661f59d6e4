#include "lib/format.h"

#include "lib/string.h"

static const char DIGITS[] = "0123456789abcdef";

/* What stands between a % and its letter. */
struct field {
    bool left_aligned;
    bool zero_padded;
    bool wide;
    size_t width;
    size_t precision;
};

static void put_repeated(struct sink *sink, char byte, size_t count)
{
    while (count--)
        sink->put(sink, byte);
}

static void put_field(struct sink *sink, const struct field *field, const char *text, size_t length)
{
    size_t padding = field->width > length ? field->width - length : 0;
    if (field->zero_padded && *text == '-') {
        sink->put(sink, *text++);
        length--;
    }
    if (!field->left_aligned)
        put_repeated(sink, field->zero_padded ? '0' : ' ', padding);
    while (length--)
        sink->put(sink, *text++);
    if (field->left_aligned)
        put_repeated(sink, ' ', padding);
}

static void put_number(struct sink *sink, const struct field *field, char letter, uint64_t value)
{
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : 10;
    bool negative = letter == 'd' && (int64_t)value < 0;
    char text[24];
    size_t start = sizeof text;

    if (negative)
        value = -value;
    do
        text[--start] = DIGITS[value % base];
    while (value /= base);
    if (negative)
        text[--start] = '-';
    put_field(sink, field, text + start, sizeof text - start);
}

static size_t parse_size(const char **format, va_list *arguments)
{
    if (**format != '*')
        return parse_number(format, 10);
    ++*format;
    return va_arg(*arguments, int);
}

static bool skip(const char **format, const char *expected)
{
    const char *rest = after_prefix(*format, expected);
    if (rest)
        *format = rest;
    return rest != NULL;
}

static void put_conversion(struct sink *sink, const char **format, va_list *arguments)
{
    struct field field;
    field.left_aligned = skip(format, "-");
    field.zero_padded = skip(format, "0");
    field.width = parse_size(format, arguments);
    field.precision = skip(format, ".") ? parse_size(format, arguments) : SIZE_MAX / 2;
    field.wide = skip(format, "ll");

    char letter = *(*format)++;
    if (letter == '%') {
        sink->put(sink, '%');
    } else if (letter == 'c') {
        char byte = (char)va_arg(*arguments, int);
        put_field(sink, &field, &byte, 1);
    } else if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        put_field(sink, &field, text, strnlen(text, field.precision));
    } else if (field.wide) {
        put_number(sink, &field, letter, va_arg(*arguments, uint64_t));
    } else {
        uint32_t value = va_arg(*arguments, uint32_t);
        put_number(sink, &field, letter, letter == 'd' ? (uint64_t)(int32_t)value : value);
    }
}

void vprint(struct sink *sink, const char *format, va_list arguments)
{
    va_list remaining;
    va_copy(remaining, arguments);
    while (*format) {
        char byte = *format++;
        if (byte == '%')
            put_conversion(sink, &format, &remaining);
        else
            sink->put(sink, byte);
    }
    va_end(remaining);
}

void print(struct sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint(sink, format, arguments);
    va_end(arguments);
}

void print_hex(struct sink *sink, const void *bytes, size_t size)
{
    for (const uint8_t *byte = bytes; size--; byte++) {
        sink->put(sink, DIGITS[*byte >> 4]);
        sink->put(sink, DIGITS[*byte & 15]);
    }
}

struct text_sink {
    struct sink sink;
    char *next, *last;
};

static void put_in_text(struct sink *sink, char byte)
{
    struct text_sink *text = CONTAINER_OF(sink, struct text_sink, sink);
    if (text->next < text->last)
        *text->next++ = byte;
}

void vformat_text(char *text, size_t size, const char *format, va_list arguments)
{
    struct text_sink sink = {{put_in_text}, text, text + size - 1};
    vprint(&sink.sink, format, arguments);
    *sink.next = '\0';
}

void format_text(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vformat_text(text, size, format, arguments);
    va_end(arguments);
}
