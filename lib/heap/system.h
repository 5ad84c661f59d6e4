/* Where the heaps buy memory wholesale: the kernel's brk and mmap. */
#pragma once

#include "heap.h"

/* What the heaps have bought so far. */
struct system_account {
    size_t calls; /* system calls made */
    size_t held;  /* bytes held now */
};
extern struct system_account system_account;

/* The end of the data segment. Other code may move it too, so a heap must expect gaps. */
char *system_break(void);
bool system_raise_break(size_t bytes);
void system_lower_break(size_t bytes);

/* Zeroed pages, or NULL. BYTES is a whole number of pages, here and below. */
void *system_map(size_t bytes);
void system_unmap(void *start, size_t bytes);

/* Resizes a mapping, or returns NULL. If it must move, the kernel moves page table entries and
 * copies no data. */
void *system_remap(void *start, size_t old_bytes, size_t new_bytes);

/* Makes mapped pages fault on any access, and gives their frames back. */
bool system_forbid(void *start, size_t bytes);
