/* All that mm/ asks of the memory management unit (MMU). The host tests replace this one header
 * with simulated RAM.
 *
 * `__asm__` is a GNU extension that puts an instruction into C code. After the colons come its
 * outputs, its inputs ("r" means "in a register"), and what else it may change. */
#pragma once

#include "mm/layout.h"

/* A pointer to the RAM at physical ADDRESS. The kernel sees all RAM from KERNEL_BASE upward. */
static inline void *physical_to_kernel(paddr_t address)
{
    return (void *)(address + KERNEL_BASE);
}

/* The reverse of physical_to_kernel. */
static inline paddr_t kernel_to_physical(const void *pointer)
{
    return (paddr_t)pointer - KERNEL_BASE;
}

/* Makes the CPU translate through DIRECTORY, and empties its cache of translations, the TLB. */
static inline void mmu_use_directory(paddr_t directory)
{
    __asm__ volatile("mov %0, %%cr3" : : "r"(directory) : "memory");
}

/* Drops one page from the TLB, which does not notice a changed entry (Intel SDM 3A, 4.10.4). */
static inline void mmu_forget_page(vaddr_t address)
{
    __asm__ volatile("invlpg (%0)" : : "r"(address) : "memory");
}
