/* All that mm/ asks of the hardware. The host tests replace this one header with simulated RAM. */
#pragma once

#include "mm/layout.h"

static inline void *physical_to_kernel(paddr_t address)
{
    return (void *)(address + KERNEL_BASE);
}

static inline paddr_t kernel_to_physical(const void *pointer)
{
    return (paddr_t)pointer - KERNEL_BASE;
}

/* Makes the CPU translate through DIRECTORY, and forget every translation that it has cached. */
static inline void mmu_use_directory(paddr_t directory)
{
    __asm__ volatile("mov %0, %%cr3" : : "r"(directory) : "memory");
}

/* The CPU caches translations; a changed entry must be dropped (Intel SDM 3A, 4.10.4). */
static inline void mmu_forget_page(vaddr_t address)
{
    __asm__ volatile("invlpg (%0)" : : "r"(address) : "memory");
}
