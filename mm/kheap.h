/* The kernel's heap of whole pages. Any frames will do for a run of pages, because they are mapped
 * side by side above KHEAP_START. An unmapped guard page on each side of a run marks its ends, and
 * stops a kernel stack that overflows. */
#pragma once

#include "lib/base.h"

/* Makes the heap's page tables, for every later address space to share. False if RAM is short. */
bool kheap_init(void);

/* A run of COUNT pages that are not cleared, or NULL. */
void *kheap_alloc_pages(size_t count);

/* Frees a whole RUN that kheap_alloc_pages gave. */
void kheap_free_pages(void *run);
