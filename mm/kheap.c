#include "mm/kheap.h"

#include "mm/frame.h"
#include "mm/page_table.h"

#define KHEAP_END (KHEAP_START + KHEAP_SIZE)

static pte_t *entry_of(vaddr_t page)
{
    pte_t *entry = page_entry(kernel_directory, page);
    ASSERT(entry); /* kheap_init made every table */
    return entry;
}

bool kheap_init(void)
{
    for (vaddr_t address = KHEAP_START; address < KHEAP_END; address += TABLE_SPAN)
        if (!page_table_create(kernel_directory, address))
            return false;
    return true;
}

/* The first of COUNT unmapped pages in a row, at or after FROM, or 0. */
static vaddr_t find_unmapped(vaddr_t from, size_t count)
{
    size_t found = 0;
    for (vaddr_t page = from; page < KHEAP_END; page += PAGE_SIZE) {
        found = *entry_of(page) ? 0 : found + 1;
        if (found == count)
            return page - (count - 1) * PAGE_SIZE;
    }
    return 0;
}

void *kheap_alloc_pages(size_t count)
{
    static vaddr_t rover = KHEAP_START; /* next fit: go on from the last run */

    vaddr_t lower_guard = find_unmapped(rover, count + 2);
    if (!lower_guard)
        lower_guard = find_unmapped(KHEAP_START, count + 2);
    if (!lower_guard)
        return NULL;

    vaddr_t run = lower_guard + PAGE_SIZE;
    for (rover = run; count--; rover += PAGE_SIZE) {
        paddr_t frame = frame_alloc();
        if (frame == NO_FRAME) {
            kheap_free_pages((void *)run);
            return NULL;
        }
        *entry_of(rover) = frame | PTE_PRESENT | PTE_WRITABLE;
    }
    return (void *)run;
}

void kheap_free_pages(void *run)
{
    pte_t *entry;
    for (vaddr_t page = (vaddr_t)run; *(entry = entry_of(page)); page += PAGE_SIZE) {
        frame_release(pte_frame(*entry));
        page_set(entry, page, 0);
    }
}
