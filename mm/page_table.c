#include "mm/page_table.h"

#include "lib/string.h"
#include "mm/frame.h"

pte_t *page_directory_create(void)
{
    paddr_t frame = frame_alloc();
    if (frame == NO_FRAME)
        return NULL;
    return memcpy(physical_to_kernel(frame), kernel_directory, PAGE_SIZE);
}

pte_t *page_entry_create(pte_t *directory, vaddr_t address)
{
    pte_t *directory_entry = &directory[address / TABLE_SPAN];
    if (!(*directory_entry & PTE_PRESENT)) {
        paddr_t table = frame_alloc_zeroed();
        if (table == NO_FRAME)
            return NULL;
        /* The CPU allows what both levels allow. This allows all, so the table entries decide. */
        *directory_entry =
            table | PTE_PRESENT | PTE_WRITABLE | (address < KERNEL_BASE ? PTE_USER : 0);
    }
    return page_entry(directory, address);
}

void page_table_free(pte_t *directory, vaddr_t address)
{
    ASSERT(address < KERNEL_BASE); /* every address space shares the kernel's tables */
    pte_t *directory_entry = &directory[address / TABLE_SPAN];
    frame_release(pte_frame(*directory_entry));
    page_entry_set(directory_entry, address, 0);
}
