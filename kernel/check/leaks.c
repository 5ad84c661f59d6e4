/* Finds leaked frames when the machine stops. Each frame's count of users is compared with the
 * references to it. Those in page tables are counted exactly. Any other owner, such as a file, a
 * pipe or a student's own variable, keeps the frame's address in the kernel's memory. So every word
 * there that equals the address counts too, as in a conservative garbage collector. */
#include "kernel/check/check.h"
#include "kernel/devices/log.h"
#include "lib/string.h"
#include "mm/kheap.h"

struct allocation {
    vaddr_t callers[CALLERS_KEPT]; /* all 0 for a frame that was allocated before leaks_start */
    bool is_for_kmalloc;
    uint32_t table_references, other_references;
};

static struct allocation *allocations; /* one for each frame */

/* For the host's report: the frame that leaks_check complains of. */
const struct allocation *blamed_allocation;

extern char kernel_data[], kernel_end[];

void leaks_start(void)
{
    size_t size = frame_table_length * sizeof *allocations;
    void *table = kheap_alloc_pages(page_round_up(size) / PAGE_SIZE);
    if (!table)
        give_up("too little memory for the checking kernel's records");
    allocations = memset(table, 0, size);
}

void leaks_note_allocation(paddr_t frame, bool is_for_kmalloc, const uint32_t *ebp)
{
    if (!allocations)
        return;
    allocations[frame / PAGE_SIZE].is_for_kmalloc = is_for_kmalloc;
    find_callers(ebp, allocations[frame / PAGE_SIZE].callers, CALLERS_KEPT);
}

static void count_entry(pte_t entry)
{
    if (pte_has_frame(entry) && entry / PAGE_SIZE < frame_table_length)
        allocations[entry / PAGE_SIZE].table_references++;
}

/* Counts the tables from START to END, and the frames of their pages. */
static void count_tables(pte_t *directory, vaddr_t start, vaddr_t end)
{
    for (vaddr_t span = start; span < end; span += TABLE_SPAN) {
        const pte_t *table = page_entry(directory, span);
        count_entry(directory[span / TABLE_SPAN]);
        for (unsigned i = 0; table && i < TABLE_ENTRIES; i++)
            count_entry(table[i]);
    }
}

/* A word may hold a frame's physical address, or the kernel's pointer to it. */
static void count_words(const void *start, const void *end)
{
    for (const uint32_t *word = start; word < (const uint32_t *)end; word++) {
        paddr_t frame = *word >= KERNEL_BASE ? *word - KERNEL_BASE : *word;
        if (page_offset(frame) == 0 && frame / PAGE_SIZE < frame_table_length)
            allocations[frame / PAGE_SIZE].other_references++;
    }
}

static void count_references(void)
{
    count_tables(kernel_directory, KHEAP_START, -TABLE_SPAN); /* the heap, and devices */
    for_each_process (process)
        if (process->space && !(process->borrows_space && process->space->users > 1))
            count_tables(process->space->directory, 0, KERNEL_BASE);

    count_words(kernel_data, kernel_end);
    for_each_thread (thread)
        if (thread != current_thread)
            count_words((void *)thread->saved_esp, thread->frame);
    for (uint32_t i = 0; i < frame_table_length; i++) {
        const char *bytes = physical_to_kernel(i * PAGE_SIZE);
        if (frame_table[i].state == FRAME_IN_USE && allocations[i].is_for_kmalloc) {
            count_words(bytes, bytes + PAGE_SIZE);
            allocations[i].other_references++; /* kmalloc frees a slab when it is empty */
        }
    }
}

static uint32_t users_of(uint32_t index)
{
    return frame_table[index].state == FRAME_IN_USE ? frame_table[index].users : 0;
}

/* How many of its users the frame at INDEX does not have. */
static uint32_t missing_users(uint32_t index)
{
    const struct allocation *allocation = &allocations[index];
    uint32_t references = allocation->table_references + allocation->other_references;
    return allocation->callers[0] ? users_of(index) - MIN(references, users_of(index)) : 0;
}

static void blame(uint32_t index)
{
    blamed_allocation = &allocations[index];
    log_line("frame 0x%08x was allocated from:", index * PAGE_SIZE);
    for (unsigned i = 0; i < CALLERS_KEPT && blamed_allocation->callers[i]; i++)
        log_line("  0x%08x", blamed_allocation->callers[i]);
}

void leaks_check(void)
{
    uint32_t leaked = 0, first = 0;
    count_references();
    for (uint32_t i = frame_table_length; i-- > 0;) {
        if (users_of(i) < allocations[i].table_references) {
            blame(i);
            panic("frame 0x%08x is in %u page table entries, but its count of users is %u",
                  i * PAGE_SIZE, allocations[i].table_references, users_of(i));
        }
        if (missing_users(i)) {
            leaked++;
            first = i;
        }
    }
    if (!leaked)
        return;
    blame(first);
    panic("%u frame%s leaked: the count of users of frame 0x%08x is %u, but should be %u", leaked,
          leaked == 1 ? " was" : "s were", first * PAGE_SIZE, users_of(first),
          users_of(first) - missing_users(first));
}
