#include "mm/page_table.h"

#include "lib/string.h"
#include "mm/frame.h"
#include "mm/mmu.h"

#define KERNEL_FIRST_ENTRY (KERNEL_BASE / TABLE_SPAN)
#define KERNEL_ENTRIES_SIZE ((TABLE_ENTRIES - KERNEL_FIRST_ENTRY) * sizeof(pte_t))

pte_t *page_directory_create(void)
{
    paddr_t frame = frame_alloc_zeroed();
    if (frame == NO_FRAME)
        return NULL;
    pte_t *directory = physical_to_kernel(frame);
    memcpy(&directory[KERNEL_FIRST_ENTRY], &kernel_directory[KERNEL_FIRST_ENTRY],
           KERNEL_ENTRIES_SIZE);
    return directory;
}

void page_directory_destroy(pte_t *directory)
{
    memset(&directory[KERNEL_FIRST_ENTRY], 0, KERNEL_ENTRIES_SIZE);
    frame_release_zeroed(kernel_to_physical(directory));
}

pte_t *page_table_create(pte_t *directory, vaddr_t address)
{
    paddr_t table = frame_alloc_zeroed();
    if (table == NO_FRAME)
        return NULL;
    /* The CPU allows what both levels allow, so the table entries alone decide. */
    directory[directory_index(address)] =
        table | PTE_PRESENT | PTE_WRITABLE | (address < KERNEL_BASE ? PTE_USER : 0);
    return page_entry(directory, address);
}

void page_table_free(pte_t *directory, vaddr_t address)
{
    pte_t *directory_entry = &directory[directory_index(address)];
    if (*directory_entry) {
        frame_release_zeroed(pte_frame(*directory_entry));
        page_set(directory_entry, address, 0);
    }
}

struct page_walk page_walk(pte_t *directory, vaddr_t address)
{
    pte_t *entry = page_entry(directory, address);
    return (struct page_walk){
        .directory = kernel_to_physical(directory),
        .directory_entry = directory[directory_index(address)],
        .table_entry = entry ? *entry : 0,
    };
}
