#include "mm/kheap.h"

#include "mm/frame.h"
#include "mm/page_table.h"

#define KHEAP_END (KHEAP_START + KHEAP_SIZE)

/* The table entry of one of the heap's pages. */
static pte_t *entry_of(vaddr_t page)
{
    pte_t *entry = page_entry(kernel_directory, page);
    ASSERT(entry); /* kheap_init made every table */
    return entry;
}

bool kheap_init(void)
{
    for (vaddr_t address = KHEAP_START; address < KHEAP_END; address += TABLE_SPAN)
        if (!page_entry_create(kernel_directory, address))
            return false;
    return true;
}

/* The first of COUNT unmapped pages in a row, at or after FROM, or 0. */
static vaddr_t find_unmapped(vaddr_t from, size_t count)
{
    size_t found = 0;
    for (vaddr_t page = from; page < KHEAP_END; page += PAGE_SIZE) {
        found = pte_state(*entry_of(page)) == PAGE_UNTOUCHED ? found + 1 : 0;
        if (found == count)
            return page - (count - 1) * PAGE_SIZE;
    }
    return 0;
}

void *kheap_alloc_pages(size_t count)
{
    static vaddr_t next = KHEAP_START; /* next fit: each search goes on from the last run */

    vaddr_t lower_guard = find_unmapped(next, count + 2);
    if (!lower_guard)
        lower_guard = find_unmapped(KHEAP_START, count + 2);
    if (!lower_guard)
        return NULL;

    vaddr_t run = lower_guard + PAGE_SIZE;
    for (next = run; next < run + count * PAGE_SIZE; next += PAGE_SIZE) {
        paddr_t frame = frame_alloc();
        if (frame == NO_FRAME) {
            kheap_free_pages((void *)run);
            return NULL;
        }
        page_entry_set(entry_of(next), next, frame | PTE_PRESENT | PTE_WRITABLE);
    }
    return (void *)run;
}

void kheap_free_pages(void *run)
{
    vaddr_t page = (vaddr_t)run;
    ASSERT(pte_state(*entry_of(page - PAGE_SIZE)) == PAGE_UNTOUCHED); /* the lower guard */
    for (pte_t *entry; pte_state(*(entry = entry_of(page))) == PAGE_RESIDENT; page += PAGE_SIZE) {
        frame_release(pte_frame(*entry));
        page_entry_set(entry, page, 0);
    }
}
