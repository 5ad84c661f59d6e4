/* At exit, sorts the blocks that are left by whether the program could still reach them. Any word
 * that could be a pointer into a block counts as one. */
#include <link.h>
#include <stdlib.h>

#include "lib/check/heap.h"
#include "lib/check/threads.h"

/* The bytes at the thread pointer, where pthread_setspecific keeps its values. */
#define THREAD_RECORD 1024

static struct search {
    struct block **live, **pending; /* by address; and those whose contents are still to be read */
    size_t count, pending_count;
} search;

/* Where exit was called. Once main has returned, its variables hold nothing. */
static PER_THREAD uint32_t live_stack = STACK_TOP;

static struct block *live_block_at(uint32_t address)
{
    size_t low = 0, high = address > ARENA && address < checked_heap.top ? search.count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct block *block = search.live[middle];
        if (address < contents_of(block))
            high = middle;
        else if (address > contents_of(block) + block->size)
            low = middle + 1;
        else
            return block;
    }
    return NULL;
}

static void read_pointers(uint32_t start, uint32_t end, enum reach reach, const struct block *head)
{
    for (start += -start % 4; start + 4 <= end; start += 4) {
        /* A frame without guards leaves the marks of the dead frames that it lies over. */
        bool has_value = *mark_of(start) < GRANULE || *mark_of(start) == DEAD_FRAME;
        struct block *block = has_value ? live_block_at(*(uint32_t *)start) : NULL;
        if (block && block != head && block->reach == LOST) {
            block->reach = reach;
            search.pending[search.pending_count++] = block;
        }
    }
}

/* Gives REACH to all that the bytes from START to END lead to, but for HEAD. */
static void follow(uint32_t start, uint32_t end, enum reach reach, const struct block *head)
{
    read_pointers(start, end, reach, head);
    while (search.pending_count) {
        const struct block *block = search.pending[--search.pending_count];
        read_pointers(contents_of(block), contents_of(block) + block->size, reach, head);
    }
}

static int follow_static_data(struct dl_phdr_info *file, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (const Elf32_Phdr *each = file->dlpi_phdr; each < file->dlpi_phdr + file->dlpi_phnum;
         each++) {
        uint32_t start = each->p_type == PT_TLS ? (uint32_t)file->dlpi_tls_data
                                                : file->dlpi_addr + each->p_vaddr;
        if (start && (each->p_type == PT_TLS || (each->p_type == PT_LOAD && each->p_flags & PF_W)))
            follow(start, start + each->p_memsz, REACHABLE, NULL);
        /* The first thread's copy lies as far below its thread pointer as this one does. */
        if (each->p_type == PT_TLS && is_on_stack(start)) {
            start += threads[0].pointer - pthread_self();
            follow(start, start + each->p_memsz, REACHABLE, NULL);
        }
    }
    return 0;
}

/* The stack of each thread but the first also holds its thread-local variables. */
static void follow_threads(void)
{
    follow(threads[0].pointer, threads[0].pointer + THREAD_RECORD, REACHABLE, NULL);
    if (is_on_stack(live_stack))
        follow(live_stack, own_stack.top, REACHABLE, NULL);
    for (const struct thread *each = threads; each < threads + thread_count; each++) {
        if (each->state == STARTING)
            follow((uint32_t)&each->argument, (uint32_t)(&each->argument + 1), REACHABLE, NULL);
        else if (each->state == RUNNING && each->pointer != pthread_self())
            follow(thread_lowest_in_use(each), each->stack.top, REACHABLE, NULL);
    }
}

/* It runs after the program's own destructors and atexit functions. */
__attribute__((destructor(101))) static void sort_leaks(void)
{
    HOLD_HEAP();
    size_t count = 0, own = 0;
    for_each_block (block) {
        count += block->state == LIVE;
        own += block->state == LIVE && block->allocated;
    }
    if (own && !(search.live = reserve(0, 2 * count * sizeof(struct block *))))
        return;
    checked_heap.leaks_are_final = true;
    if (!own)
        return;
    search.pending = search.live + count;
    for_each_block (block)
        if (block->state == LIVE)
            search.live[search.count++] = block;

    dl_iterate_phdr(follow_static_data, NULL);
    follow_threads();
    for_each_block (block)
        if (block->state == LIVE && block->reach == LOST)
            follow(contents_of(block), contents_of(block) + block->size, LOST_WITH_OTHER, block);
    for_each_block (block) {
        if (block->state == LIVE && block->allocated) {
            checked_heap.sites[block->allocated].blocks[block->reach]++;
            checked_heap.sites[block->allocated].bytes[block->reach] += block->size;
        }
    }
}

WRAPPER(void, exit, int status)
{
    if (is_on_stack((uint32_t)&status))
        live_stack = (uint32_t)&status;
    call_aligned(exit, status);
}
