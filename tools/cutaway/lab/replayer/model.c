/* Checks alignment, overlap and contents. The work for an operation is in proportion to the bytes
 * that it adds, removes or moves, so a long run of reallocs stays cheap. */
#include <sys/mman.h>

#include "replayer.h"

#define ALIGNMENT 16u

struct live_block *model_blocks;
size_t model_peak;

static size_t id_count, live_bytes;

/* A bit for each 16 bytes of the address space. Blocks are aligned, so two never share one. */
static uint8_t *is_taken;

static void *reserve(size_t size)
{
    return __real_mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

void model_open(size_t ids)
{
    id_count = ids;
    model_blocks = reserve((ids + 1) * sizeof *model_blocks);
    is_taken = reserve((1ull << 32) / ALIGNMENT / 8);
}

/* The contents differ from block to block and from word to word. */
static uint32_t word_for(size_t id, size_t offset)
{
    return ((id + 1) * 0x01000193u + offset / 4) * 0x9e3779b1u;
}

static char byte_for(size_t id, size_t offset)
{
    return word_for(id, offset) >> offset % 4 * 8;
}

static void fill(size_t id, size_t offset, size_t end)
{
    char *start = model_blocks[id].start;
    for (; offset < end && offset % 4; offset++)
        start[offset] = byte_for(id, offset);
    for (; offset + 4 <= end; offset += 4)
        *(uint32_t *)(start + offset) = word_for(id, offset);
    for (; offset < end; offset++)
        start[offset] = byte_for(id, offset);
}

static void verify(size_t id, size_t offset, size_t end, const char *when)
{
    const char *start = model_blocks[id].start;
    offset -= offset % 4;
    while (offset + 4 <= end && *(const uint32_t *)(start + offset) == word_for(id, offset))
        offset += 4;
    for (; offset < end; offset++) {
        if (start[offset] != byte_for(id, offset))
            reject("byte %zu of block %zu, at %p, %s", offset, id, start, when);
    }
}

static void reject_overlap(size_t id, const char *start, size_t size)
{
    for (size_t other = 0; other < id_count; other++) {
        const struct live_block *block = &model_blocks[other];
        if (other != id && block->size && block->start < start + size &&
            start < block->start + block->size)
            reject("the %zu bytes at %p overlap block %zu, which has %zu bytes at %p", size, start,
                   other, block->size, block->start);
    }
}

static size_t unit_after(const char *address)
{
    return ((uintptr_t)address + ALIGNMENT - 1) / ALIGNMENT;
}

/* Grows or shrinks a block where it lies. */
static void set_size(size_t id, size_t size)
{
    struct live_block *block = &model_blocks[id];
    size_t old_end = unit_after(block->start + block->size), end = unit_after(block->start + size);
    for (size_t unit = end; unit < old_end; unit++)
        is_taken[unit / 8] &= ~(1 << unit % 8);
    for (size_t unit = old_end; unit < end; unit++) {
        if (is_taken[unit / 8] & 1 << unit % 8)
            reject_overlap(id, block->start, size);
        is_taken[unit / 8] |= 1 << unit % 8;
    }
    live_bytes += size - block->size;
    model_peak = live_bytes > model_peak ? live_bytes : model_peak;
    block->size = size;
}

static void check_placement(const char *start, size_t size)
{
    if (!size) /* C lets a request for 0 bytes return NULL, or any address */
        return;
    if (!start)
        reject("it returned NULL");
    if ((uintptr_t)start % ALIGNMENT)
        reject("it returned %p, which is not a multiple of %u", start, ALIGNMENT);
    if (!ledger_holds(start, size))
        reject("the %zu bytes at %p are not all in memory that came from sbrk or mmap", size,
               start);
}

void model_allocated(size_t id, char *start, size_t size)
{
    check_placement(start, size);
    model_blocks[id].start = start;
    set_size(id, size);
    fill(id, 0, size);
}

/* Checks the bytes from OFFSET on, which the next call will take from the trace. */
static void verify_kept(size_t id, size_t offset)
{
    const struct live_block *block = &model_blocks[id];
    if (offset >= block->size)
        return;
    if (!ledger_holds(block->start, block->size))
        reject("block %zu, at %p, was given back to the kernel while in use", id, block->start);
    verify(id, offset, block->size, "was overwritten while the block was in use");
}

void model_will_resize(size_t id, size_t size)
{
    verify_kept(id, size);
}

void model_resized(size_t id, char *start, size_t size)
{
    struct live_block *block = &model_blocks[id];
    size_t kept = size < block->size ? size : block->size;
    bool moved = start != block->start;
    check_placement(start, size);
    if (moved)
        set_size(id, 0);
    block->start = start;
    set_size(id, size);
    if (moved)
        verify(id, 0, kept, "is not what it was: realloc did not copy it, or it was overwritten");
    fill(id, kept, size);
}

void model_will_free(size_t id)
{
    verify_kept(id, 0);
    set_size(id, 0);
}

void model_close(void)
{
    for (size_t id = 0; id < id_count; id++)
        verify_kept(id, 0);
}
