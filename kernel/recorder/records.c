/* The CPU's dirty bit shows which pages have been written. The kernel keeps no copy of a page: it
 * sends the whole of it, and the host finds the bytes that differ. */
#include "kernel/recorder/records.h"

#include "kernel/explain/facts.h"
#include "kernel/explain/threads.h"
#include "kernel/host/link.h"
#include "lib/string.h"
#include "mm/peek.h"
#include "mm/swap/swap.h"

#define RECORDS_PER_MESSAGE 32

/* A mapped file or shared memory can change without this process writing to it. Its first pages
 * are therefore sent at every stop. */
#define WATCHED_PER_MAPPING (16 * PAGE_SIZE)
#define MOST_WATCHED_MAPPINGS 8

#define DIRECTORY_INDEX TABLE_ENTRIES /* stands for the directory itself */

struct record {
    uint32_t kind, detail, pid, thread;
    uint32_t eax, ecx, edx, ebx, esp, ebp, esi, edi, eip, eflags;
};

struct process *recorded[MOST_RECORDED];

static struct record records[RECORDS_PER_MESSAGE];
static unsigned record_count;
static bool map_is_known;

void record_map_again(void)
{
    map_is_known = false;
}

void records_flush(void)
{
    if (record_count)
        link_send(MESSAGE_REGISTERS, records, record_count * sizeof *records);
    record_count = 0;
}

static struct record record_of(const struct thread *thread, unsigned kind, int detail)
{
    const struct trap_frame *frame = thread->frame;
#define COPY(name) .name = frame->name
    return (struct record){
        .kind = kind,
        .detail = detail,
        .pid = thread->process->pid,
        .thread = thread_number(thread),
        COPY(eax),
        COPY(ecx),
        COPY(edx),
        COPY(ebx),
        COPY(esp),
        COPY(ebp),
        COPY(esi),
        COPY(edi),
        COPY(eip),
        COPY(eflags),
    };
}

void record_registers(const struct thread *thread, unsigned kind, int detail)
{
    records[record_count++] = record_of(thread, kind, detail);
    if (record_count == RECORDS_PER_MESSAGE)
        records_flush();
}

static void send_table(int pid, uint32_t index, paddr_t frame)
{
    const pte_t *entries = physical_to_kernel(frame);
    link_begin(MESSAGE_TABLE);
    link_append((uint32_t[]){pid, index, frame}, 3 * sizeof(uint32_t));
    for (unsigned i = 0; i < TABLE_ENTRIES; i++)
        link_append(&(pte_t){pte_without_marks(entries[i])}, sizeof(pte_t));
    link_end();
}

static void send_tables(const struct process *process)
{
    const pte_t *directory = process->space->directory;
    send_table(process->pid, DIRECTORY_INDEX, kernel_to_physical(directory));
    for (uint32_t index = 0; index < KERNEL_BASE / TABLE_SPAN; index++)
        if (directory[index] & PTE_PRESENT)
            send_table(process->pid, index, pte_frame(directory[index]));
}

/* The map also says which process the pages that follow belong to. The other processes' tables
 * show which frames it shares with them. */
static void send_map(void)
{
    struct sink *sink = link_begin(MESSAGE_MAP);
    facts_print_memory(sink);
    print(sink, "\n");
    link_end();
    for (unsigned i = 0; i < MOST_RECORDED; i++)
        if (recorded[i])
            send_tables(recorded[i]);
}

static void send_page(const struct address_space *space, vaddr_t page)
{
    paddr_t frame = space_frame_seen_at(space, page);
    if (frame == NO_FRAME)
        return;
    link_begin(MESSAGE_PAGE);
    link_append((uint32_t[]){page, pte_without_marks(page_lookup(space, page))},
                2 * sizeof(uint32_t));
    if (frame != zero_frame)
        link_append(physical_to_kernel(frame), PAGE_SIZE);
    link_end();
}

/* An entry that the core has made or changed has no PTE_RECORDED. */
static void send_page_if_changed(const struct address_space *space, vaddr_t page)
{
    pte_t *entry = page_entry(space->directory, page);
    if (*entry & PTE_RECORDED && !(*entry & PTE_DIRTY))
        return;
    pte_t marks = PTE_RECORDED | (*entry & PTE_DIRTY ? PTE_WAS_DIRTY : 0);
    page_entry_set(entry, page, (*entry & ~PTE_DIRTY) | marks);
    send_page(space, page);
}

/* A page may have been written and then swapped out, both since the last stop. */
static void send_changed_pages(const struct address_space *space, vaddr_t start, vaddr_t end)
{
    for_each_page_with_frame (page, space, start, end)
        send_page_if_changed(space, page);
    for_each_swapped_page (page, space, start, end)
        send_page_if_changed(space, page);
}

static void send_memory(const struct address_space *space)
{
    unsigned watched = 0;
    for_each_region (region, space) {
        vaddr_t page = region->start;
        if (region->kind == KIND_MAPPING && region->backing && watched++ < MOST_WATCHED_MAPPINGS)
            for (; page < region->end && page - region->start < WATCHED_PER_MAPPING;
                 page += PAGE_SIZE)
                send_page(space, page);
        send_changed_pages(space, page, region->end);
    }
}

void record_stop(unsigned kind, int signal)
{
    static struct fpu_state fpu;
    records_flush();
    if (!map_is_known)
        send_map();
    map_is_known = true;
    send_memory(current_process->space);

    struct record record = record_of(current_thread, kind, signal);
    fpu_save(&fpu);
    link_begin(MESSAGE_STOP);
    link_append(&record, sizeof record);
    link_append(fpu.st, sizeof fpu.st);
    link_append(fpu.xmm, sizeof fpu.xmm);
    link_end();
}
