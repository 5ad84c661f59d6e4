/* malloc for the kernel. It allocates whole pages and divides them into small objects. Such a page
 * is a slab: its objects all have one size. A large object gets its own run of pages (kheap.h). */
#pragma once

#include "lib/base.h"

/* SIZE bytes that are not cleared, aligned to 16, or NULL. */
void *kmalloc(size_t size);

/* The same, but the bytes are zeros. */
void *kmalloc_zeroed(size_t size);

/* Frees OBJECT, which may be NULL. */
void kfree(void *object);
