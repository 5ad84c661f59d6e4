#include "mm/page_table.h"

#include "lib/string.h"
#include "mm/frame.h"
#include "mm/mmu.h"

static unsigned directory_index(vaddr_t address)
{
    return address / TABLE_SPAN;
}

static unsigned table_index(vaddr_t address)
{
    return address / PAGE_SIZE % TABLE_ENTRIES;
}

pte_t *page_directory_create(void)
{
    paddr_t frame = frame_alloc();
    if (frame == NO_FRAME)
        return NULL;
    return memcpy(physical_to_kernel(frame), kernel_directory, PAGE_SIZE);
}

void page_directory_destroy(pte_t *directory)
{
    frame_release(kernel_to_physical(directory));
}

pte_t *page_entry(pte_t *directory, vaddr_t address)
{
    pte_t directory_entry = directory[directory_index(address)];
    if ((directory_entry & (PTE_PRESENT | PTE_LARGE)) != PTE_PRESENT)
        return NULL;
    pte_t *table = physical_to_kernel(pte_frame(directory_entry));
    return &table[table_index(address)];
}

pte_t *page_entry_create(pte_t *directory, vaddr_t address)
{
    pte_t *directory_entry = &directory[directory_index(address)];
    if (!*directory_entry) {
        paddr_t table = frame_alloc_zeroed();
        if (table == NO_FRAME)
            return NULL;
        /* The CPU allows what both levels allow, so the table entries alone decide. */
        *directory_entry = table | PTE_PRESENT | PTE_WRITABLE;
        if (address < KERNEL_BASE)
            *directory_entry |= PTE_USER;
    }
    return page_entry(directory, address);
}

pte_t *page_find_resident(pte_t *directory, vaddr_t *page, vaddr_t end)
{
    for (vaddr_t at = *page; at < end;) {
        vaddr_t table_end = MIN(end, (directory_index(at) + 1) * TABLE_SPAN);
        pte_t *entry = page_entry(directory, at);
        for (; entry && at < table_end; entry++, at += PAGE_SIZE) {
            if (*entry) {
                *page = at;
                return entry;
            }
        }
        at = table_end;
    }
    return NULL;
}

void page_set(pte_t *entry, vaddr_t page, pte_t value)
{
    bool may_be_cached = *entry & PTE_PRESENT;
    *entry = value;
    if (may_be_cached)
        mmu_forget_page(page);
}

void page_table_free(pte_t *directory, vaddr_t address)
{
    pte_t *directory_entry = &directory[directory_index(address)];
    if (*directory_entry) {
        frame_release(pte_frame(*directory_entry));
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
