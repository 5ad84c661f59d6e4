/* The address space that every program sees. mm/ is built from this picture.
 *
 *   0xFFFFFFFF +----------------------------+
 *              | kernel heap: runs of pages |  the kernel's 1 GB: the same in every
 *   0xF8000000 +----------------------------+  address space, and out of user reach
 *              | all RAM, mapped directly;  |
 *              | the kernel is at +1 MB     |
 *   0xC0000000 +============================+
 *              | stack, growing down        |  to 8 MB; 1 MB below it stays empty
 *              +------------- v ------------+
 *              |                            |
 *              +------------- ^ ------------+
 *              | libraries and mappings     |
 *   0x40000000 +----------------------------+
 *              |                            |
 *              +------------- ^ ------------+  the break
 *              | heap, growing up           |
 *              +----------------------------+
 *              | .bss                       |
 *              | data                       |
 *              | read-only data             |
 *              | code                       |
 *   0x08048000 +----------------------------+  (a PIE loads at 0x00400000)
 *              |                            |
 *   0x00010000 +----------------------------+
 *              | reserved: catches NULL     |
 *   0x00000000 +----------------------------+
 */
#pragma once

#include "lib/base.h"

/* Addresses are numbers, not pointers, so that the kernel cannot follow one by accident. */
typedef uint32_t vaddr_t; /* virtual: what a program uses */
typedef uint32_t paddr_t; /* physical: a place in RAM */

struct physical_range {
    paddr_t start, end;
};

#define PAGE_SIZE 4096u

#define USER_START 0x00010000u
#define PIE_BASE 0x00400000u
#define MMAP_BASE 0x40000000u
#define STACK_TOP KERNEL_BASE
#define STACK_GUARD_GAP (1 * MB)
#define KERNEL_BASE 0xC0000000u
#define DIRECT_MAP_SIZE (896 * MB)
#define KHEAP_START (KERNEL_BASE + DIRECT_MAP_SIZE)
#define KHEAP_SIZE (96 * MB)

/* How far ADDRESS is from the start of its page. */
static inline uint32_t page_offset(uint32_t address)
{
    return address % PAGE_SIZE;
}

/* The start of the page that holds ADDRESS. */
static inline uint32_t page_round_down(uint32_t address)
{
    return address - page_offset(address);
}

/* The first page boundary at or above ADDRESS. It wraps to 0 in the last page of the 4 GB. */
static inline uint32_t page_round_up(uint32_t address)
{
    return page_round_down(address + PAGE_SIZE - 1);
}

/* Says whether SIZE bytes from START lie below the kernel, without letting the sum wrap. */
static inline bool is_user_range(vaddr_t start, uint32_t size)
{
    return size <= KERNEL_BASE && start <= KERNEL_BASE - size;
}
