#include "machine.h"

#include <string.h>

#include "check.h"
#include "lib/events.h"
#include "mm/frame.h"
#include "mm/mmu.h"
#include "mm/swap/swap.h"

#define CACHED_PAGES 256

_Alignas(PAGE_SIZE) pte_t kernel_directory[TABLE_ENTRIES];

static char *ram, *disk_contents;
static uint32_t ram_end;
static paddr_t active_directory;
static struct translation {
    vaddr_t page;
    pte_t entry;
} cache[CACHED_PAGES];

/* The kernel's own directory is not in the simulated RAM, so frame 0 stands for it. */
void *physical_to_kernel(paddr_t address)
{
    CHECK(address < ram_end);
    return address < PAGE_SIZE ? (char *)kernel_directory + address : ram + address;
}

paddr_t kernel_to_physical(const void *pointer)
{
    return pointer == kernel_directory ? 0 : (const char *)pointer - ram;
}

void mmu_use_directory(paddr_t directory)
{
    active_directory = directory;
    memset(cache, 0, sizeof cache);
}

static struct translation *cache_slot(vaddr_t address)
{
    return &cache[address / PAGE_SIZE % CACHED_PAGES];
}

void mmu_forget_page(vaddr_t address)
{
    if (cache_slot(address)->page == page_round_down(address))
        cache_slot(address)->entry = 0;
}

void machine_init(uint32_t ram_size)
{
    ram_end = ram_size;
    ram = aligned_alloc(PAGE_SIZE, ram_size);
    struct frame *table = malloc(ram_size / PAGE_SIZE * sizeof *table);
    CHECK(ram && table);
    memset(ram, 0xA5, ram_size); /* so that a frame that should have been cleared shows it */
    frame_init(table, ram_size / PAGE_SIZE);
    frame_add_range(0, ram_size);
    CHECK((zero_frame = frame_alloc_zeroed()) != NO_FRAME);
}

/* Written apart from mm/page_table.c, from the Intel manual's figure. */
static pte_t walk(vaddr_t address)
{
    pte_t upper = ((pte_t *)physical_to_kernel(active_directory))[address >> 22];
    if (!(upper & PTE_PRESENT))
        return 0;
    pte_t lower = ((pte_t *)physical_to_kernel(upper & ~0xFFFu))[address >> 12 & 0x3FF];
    return lower & (upper | ~(PTE_USER | PTE_WRITABLE));
}

/* The CPU changes the table only if its cached copy lacks the bits. */
static void mark(struct translation *slot, pte_t bits)
{
    if ((slot->entry & bits) == bits)
        return;
    pte_t upper = ((pte_t *)physical_to_kernel(active_directory))[slot->page >> 22];
    ((pte_t *)physical_to_kernel(upper & ~0xFFFu))[slot->page >> 12 & 0x3FF] |= bits;
    slot->entry |= bits;
}

static uint32_t *translate(vaddr_t address, enum access access)
{
    pte_t needed = PTE_PRESENT | PTE_USER | (access == ACCESS_WRITE ? PTE_WRITABLE : 0);
    struct translation *slot = cache_slot(address);
    if (slot->page != page_round_down(address) || !(slot->entry & PTE_PRESENT))
        *slot = (struct translation){page_round_down(address), walk(address)};
    if ((slot->entry & needed) == needed) {
        mark(slot, PTE_ACCESSED | (access == ACCESS_WRITE ? PTE_DIRTY : 0));
        return physical_to_kernel(pte_frame(slot->entry) + page_offset(address));
    }
    slot->entry = 0; /* a page fault drops the translation that caused it */
    return NULL;
}

enum fault_outcome machine_access(struct address_space *space, vaddr_t address, enum access access,
                                  uint32_t *word)
{
    uint32_t *place = translate(address, access);
    if (!place) {
        enum fault_outcome outcome = fault_resolve(space, address, access);
        if (outcome != FAULT_RESOLVED)
            return outcome;
        place = translate(address, access);
    }
    CHECK(place);
    if (access == ACCESS_WRITE)
        *place = *word;
    else
        *word = *place;
    return FAULT_RESOLVED;
}

/* The linker puts these between mm/ and its allocators, as it does in the kernel. */
uint32_t allocation_countdown;
static bool is_starting_to_swap; /* its large tables cannot lie at the kernel heap's addresses */

static bool should_fail(void)
{
    return allocation_countdown && --allocation_countdown == 0;
}

paddr_t __real_frame_alloc(void), __real_frame_alloc_zeroed(void);
void *__real_kmalloc(size_t size), *__real_kmalloc_zeroed(size_t size);

paddr_t __wrap_frame_alloc(void)
{
    return should_fail() ? NO_FRAME : __real_frame_alloc();
}

paddr_t __wrap_frame_alloc_zeroed(void)
{
    return should_fail() ? NO_FRAME : __real_frame_alloc_zeroed();
}

void *__wrap_kmalloc(size_t size)
{
    return should_fail() ? NULL : is_starting_to_swap ? malloc(size) : __real_kmalloc(size);
}

void *__wrap_kmalloc_zeroed(size_t size)
{
    return is_starting_to_swap ? calloc(1, size) : __real_kmalloc_zeroed(size);
}

static void transfer(uint32_t page, void *bytes, bool is_write)
{
    CHECK(page > 0 && page < swap_disk->pages);
    char *place = disk_contents + (size_t)page * PAGE_SIZE;
    memcpy(is_write ? place : bytes, is_write ? bytes : place, PAGE_SIZE);
}

void machine_start_swapping(uint32_t pages)
{
    static struct swap_disk disk = {"simulated", 0, transfer, NULL};
    disk.pages = pages;
    CHECK((disk_contents = malloc((size_t)pages * PAGE_SIZE)));
    is_starting_to_swap = true;
    CHECK(swap_start(&disk));
    is_starting_to_swap = false;
}

/* Nobody listens here. */
void event_copy_faults(const struct address_space *space, uint32_t address, bool is_write)
{
    (void)space, (void)address, (void)is_write;
}

void event_fault_ends(int outcome)
{
    (void)outcome;
}

void event_page_joins_queue(const struct resident *page)
{
    (void)page;
}

void event_page_leaves_queue(const struct resident *page)
{
    (void)page;
}

void event_page_evicted(struct resident *page, bool was_written)
{
    (void)page, (void)was_written;
}

void event_swap_reset(void)
{
}
