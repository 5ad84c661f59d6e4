/* The kernel's heap, retail: small objects carved from pages. A page holds objects of one size,
 * and is given back when the last of them is freed. Large objects get whole pages. */
#pragma once

#include "lib/base.h"

/* SIZE bytes with stale contents, aligned to 16, or NULL. */
void *kmalloc(size_t size);
void *kmalloc_zeroed(size_t size);

/* A zero-terminated copy of LENGTH bytes of TEXT, or NULL. */
char *kmalloc_text(const char *text, size_t length);

/* Frees OBJECT, which may be NULL. */
void kfree(void *object);
