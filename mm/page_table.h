/* Two-level page tables (Intel SDM 3A, 4.3). An address is cut in three:
 *
 *    31            22 21            12 11             0
 *   | directory index |  table index   | offset in page |
 *
 * A directory and a table are each one frame of 1,024 entries: a frame's address, with flags in
 * its low bits. A table entry is 0 exactly when its page has no frame. */
#pragma once

#include "mm/mmu.h"

typedef uint32_t pte_t;

#define PTE_PRESENT 0x001u
#define PTE_WRITABLE 0x002u
#define PTE_USER 0x004u
#define PTE_LARGE 0x080u /* a directory entry that maps 4 MB itself, with no table */

#define TABLE_ENTRIES 1024u
#define TABLE_SPAN (TABLE_ENTRIES * PAGE_SIZE)

/* Maps the kernel's gigabyte alone. boot/entry.asm fills it in. */
extern pte_t kernel_directory[TABLE_ENTRIES];

static inline unsigned directory_index(vaddr_t address)
{
    return address / TABLE_SPAN;
}

static inline unsigned table_index(vaddr_t address)
{
    return address / PAGE_SIZE % TABLE_ENTRIES;
}

static inline paddr_t pte_frame(pte_t entry)
{
    return page_round_down(entry);
}

/* A directory with the kernel's gigabyte and nothing below it, or NULL. */
pte_t *page_directory_create(void);

/* Frees a directory whose user tables are gone. */
void page_directory_destroy(pte_t *directory);

/* The table entry for ADDRESS, or NULL if there is no table for it. */
static inline pte_t *page_entry(pte_t *directory, vaddr_t address)
{
    pte_t directory_entry = directory[directory_index(address)];
    if ((directory_entry & (PTE_PRESENT | PTE_LARGE)) != PTE_PRESENT)
        return NULL;
    pte_t *table = physical_to_kernel(pte_frame(directory_entry));
    return &table[table_index(address)];
}

/* Makes the missing table for ADDRESS, and returns its entry. NULL means that memory ran out. */
pte_t *page_table_create(pte_t *directory, vaddr_t address);

static inline pte_t *page_entry_create(pte_t *directory, vaddr_t address)
{
    return page_entry(directory, address) ?: page_table_create(directory, address);
}

/* Moves *PAGE up to the first page before END that has a frame, and returns its entry, or NULL. */
static inline pte_t *page_find_resident(pte_t *directory, vaddr_t *page, vaddr_t end)
{
    while (*page < end) {
        vaddr_t table_end = MIN(end, (directory_index(*page) + 1) * TABLE_SPAN);
        pte_t *entry = page_entry(directory, *page);
        for (; entry && *page < table_end; entry++, *page += PAGE_SIZE)
            if (*entry)
                return entry;
        *page = table_end;
    }
    return NULL;
}

/* Sets the ENTRY of PAGE, so that the CPU notices. */
static inline void page_set(pte_t *entry, vaddr_t page, pte_t value)
{
    bool may_be_cached = *entry & PTE_PRESENT;
    *entry = value;
    if (may_be_cached)
        mmu_forget_page(page);
}

/* Frees the table that covers ADDRESS, if there is one. Its pages have no frames. */
void page_table_free(pte_t *directory, vaddr_t address);

struct page_walk {
    paddr_t directory;
    pte_t directory_entry, table_entry;
};

/* What the CPU would read on its way to translate ADDRESS. */
struct page_walk page_walk(pte_t *directory, vaddr_t address);
