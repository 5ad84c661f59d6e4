/* The kernel's heap, wholesale: runs of whole pages. Any frames will do, since they are mapped
 * side by side at KHEAP_START and up. An unmapped page on each side of a run marks its ends, and
 * stops an overflowing kernel stack. */
#pragma once

#include "lib/base.h"

/* Makes the heap's page tables, for every later address space to share. False if RAM is short. */
bool kheap_init(void);

/* COUNT pages with stale contents, or NULL. */
void *kheap_alloc_pages(size_t count);
void kheap_free_pages(void *run);
