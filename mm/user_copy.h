/* The only way in which the kernel reaches a program's memory. It never follows a user's pointer.
 * It walks the page tables as the CPU would, and uses the frame through physical_to_kernel. So a
 * bad pointer is an ordinary result, and a page fault in the kernel is always the kernel's bug. */
#pragma once

#include "mm/fault.h"

/* These succeed exactly where the program's own access would, and have the same effects. */
enum fault_outcome space_read(struct address_space *space, void *to, vaddr_t from, size_t size);
enum fault_outcome space_write(struct address_space *space, vaddr_t to, const void *from,
                               size_t size);

/* For a debugger or a loader: writes whatever the protection, but never to a read-only file. */
enum fault_outcome space_poke(struct address_space *space, vaddr_t to, const void *from,
                              size_t size);
