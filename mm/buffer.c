#include "mm/buffer.h"

#include "lib/string.h"
#include "mm/kmalloc.h"

static void put_in_buffer(struct sink *sink, char byte)
{
    buffer_append(CONTAINER_OF(sink, struct buffer, sink), &byte, 1);
}

struct buffer buffer_empty(void)
{
    return (struct buffer){.sink = {put_in_buffer}};
}

static bool grow(struct buffer *buffer, size_t needed)
{
    size_t capacity = MAX(needed, 2 * buffer->capacity + 256);
    char *bytes = kmalloc(capacity);
    if (!bytes)
        return false;
    memcpy(bytes, buffer->bytes, buffer->size);
    kfree(buffer->bytes);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
    if (!buffer->failed && buffer->size + size > buffer->capacity)
        buffer->failed = !grow(buffer, buffer->size + size);
    if (buffer->failed)
        return;
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

void buffer_clear(struct buffer *buffer)
{
    kfree(buffer->bytes);
    *buffer = buffer_empty();
}

char *text_duplicate(const char *text, size_t length)
{
    char *copy = kmalloc(length + 1);
    if (!copy)
        return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}
