/* At exit, sorts the blocks that are left by whether the program could still reach them. Any word
 * that could be a pointer into a block counts as one. */
#include <link.h>
#include <stdlib.h>

#include "lib/check/heap.h"

static struct search {
    struct block **live, **pending; /* by address; and those whose contents are still to be read */
    size_t count, pending_count;
} search;

static uint32_t live_stack = STACK_TOP; /* once main has returned, its variables hold nothing */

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
        struct block *block = *mark_of(start) < GRANULE ? live_block_at(*(uint32_t *)start) : NULL;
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
    }
    return 0;
}

/* It runs after the program's own destructors and atexit functions. */
__attribute__((destructor(101))) static void sort_leaks(void)
{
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
    follow(live_stack, STACK_TOP, REACHABLE, NULL);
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
    exit(status);
}
