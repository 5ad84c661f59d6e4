/* A run of bytes that grows as it is appended to or printed into. */
#pragma once

#include "lib/format.h"

struct buffer {
    struct sink sink;
    char *bytes;
    size_t size, capacity;
    bool failed; /* memory ran out at some point, so the contents are incomplete */
};

struct buffer buffer_empty(void);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);

/* A zero-terminated copy of LENGTH bytes of TEXT, for kfree to free; or NULL. */
char *text_duplicate(const char *text, size_t length);

/* Frees the contents, and leaves BUFFER empty. */
void buffer_clear(struct buffer *buffer);
