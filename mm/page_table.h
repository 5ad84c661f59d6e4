/* Two-level page tables (Intel SDM 3A, 4.3). The CPU cuts an address in three:
 *
 *    31            22 21            12 11             0
 *   | directory index |  table index   | offset in page |
 *
 * A directory and a table are each one frame of 1,024 entries. An entry is a frame's address, with
 * flags in its low bits. A directory entry leads to a table, and a table entry to a page's frame.
 */
#pragma once

#include "mm/mmu.h"

typedef uint32_t pte_t; /* a page table entry */

#define PTE_PRESENT 0x001u
#define PTE_WRITABLE 0x002u
#define PTE_USER 0x004u
#define PTE_ACCESSED 0x020u /* the CPU sets it when the page is used */
#define PTE_DIRTY 0x040u    /* and this when the page is written */
#define PTE_LARGE 0x080u    /* a directory entry that maps 4 MB itself, with no table */
#define PTE_SWAPPED 0x800u  /* the CPU ignores this bit; the kernel uses it in absent entries */

#define TABLE_ENTRIES 1024u
#define TABLE_SPAN (TABLE_ENTRIES * PAGE_SIZE) /* the 4 MB of addresses that one table covers */

enum page_state {
    PAGE_UNTOUCHED,    /* it has no frame, so the first access faults */
    PAGE_RESIDENT,     /* it has a frame, and the CPU can reach it */
    PAGE_INACCESSIBLE, /* it keeps its frame, but PROT_NONE hides that from the CPU */
    PAGE_SWAPPED_OUT,  /* its contents are on the swap disk, and the entry says where */
};

/* Maps the kernel's gigabyte alone. boot/entry.asm fills it in. */
extern pte_t kernel_directory[TABLE_ENTRIES];

/* The frame that ENTRY names. */
static inline paddr_t pte_frame(pte_t entry)
{
    return page_round_down(entry);
}

/* The state of the page that has this table ENTRY. */
static inline enum page_state pte_state(pte_t entry)
{
    if (entry & PTE_PRESENT)
        return PAGE_RESIDENT;
    return entry == 0 ? PAGE_UNTOUCHED : entry & PTE_SWAPPED ? PAGE_SWAPPED_OUT : PAGE_INACCESSIBLE;
}

/* Says whether the page that has this table ENTRY is resident or inaccessible. */
static inline bool pte_has_frame(pte_t entry)
{
    return entry != 0 && !(entry & PTE_SWAPPED);
}

/* A directory with the kernel's gigabyte and nothing below it, or NULL. It is one frame. */
pte_t *page_directory_create(void);

/* Finds the table entry for ADDRESS as the CPU would. NULL if there is no table for it. */
static inline pte_t *page_entry(pte_t *directory, vaddr_t address)
{
    pte_t directory_entry = directory[address / TABLE_SPAN];
    if (!(directory_entry & PTE_PRESENT) || directory_entry & PTE_LARGE)
        return NULL;
    pte_t *table = physical_to_kernel(pte_frame(directory_entry));
    return &table[address / PAGE_SIZE % TABLE_ENTRIES];
}

/* The same, but it makes the table if that is missing. NULL means that memory ran out. */
pte_t *page_entry_create(pte_t *directory, vaddr_t address);

/* Sets the ENTRY for ADDRESS to VALUE, and makes the CPU notice. */
static inline void page_entry_set(pte_t *entry, vaddr_t address, pte_t value)
{
    bool may_be_in_tlb = *entry & PTE_PRESENT;
    *entry = value;
    if (may_be_in_tlb)
        mmu_forget_page(address);
}

/* Frees the table that covers ADDRESS, all of whose pages are untouched. */
void page_table_free(pte_t *directory, vaddr_t address);
