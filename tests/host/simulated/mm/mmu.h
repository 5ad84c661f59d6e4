/* Stands in for mm/mmu.h on the host. machine.c is the hardware behind it. */
#pragma once

#include "mm/layout.h"

void *physical_to_kernel(paddr_t address);
paddr_t kernel_to_physical(const void *pointer);
void mmu_use_directory(paddr_t directory);
void mmu_forget_page(vaddr_t address);
