#include "lib/check/heap.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "lib/heap/lock.h"

#define ALIGNMENT 16
#define CLASSES 112
#define FEWEST_WAITING \
    (1u << 20) /* bytes of freed blocks; a larger heap keeps a quarter of its size */
#define LARGE_BLOCK (128u << 10)
#define GUARD_AFTER_TOP PAGE

struct checked_heap checked_heap = {.top = ARENA};

/* Freed blocks are linked through their first word. */
static struct block *oldest_freed, *newest_freed, *reusable[CLASSES];
static size_t waiting_bytes, live_bytes;
static uint32_t mapped_end = ARENA;

static struct heap_lock lock = {.mutex = PTHREAD_MUTEX_INITIALIZER};

bool heap_enter(void)
{
    if (!may_have_threads())
        return false;
    heap_lock_take(&lock);
    return true;
}

void heap_leave(const bool *has_locked)
{
    if (*has_locked)
        heap_lock_give(&lock);
}

static struct block **link_of(struct block *block)
{
    return (struct block **)contents_of(block);
}

/* There are four sizes between each two powers of 2. Gives the class, and rounds up *ROOM. */
static unsigned class_of(size_t *room)
{
    unsigned shift = *room <= 4 * ALIGNMENT ? 4 : 29 - __builtin_clz(*room - 1);
    size_t steps = *room ? ((*room - 1) >> shift) + 1 : 1;
    *room = steps << shift;
    return (shift - 4) * 4 + steps - 1;
}

static struct block *cut_from_top(size_t room)
{
    struct block *block = (struct block *)checked_heap.top;
    if (room > UNSET_BITS - 2 * GUARD_AFTER_TOP - contents_of(block))
        return NULL;
    uint32_t end = contents_of(block) + room, needed = (end + 2 * GUARD_AFTER_TOP) & -PAGE;
    if (needed > mapped_end && !reserve(mapped_end, needed - mapped_end))
        return NULL;
    mapped_end = needed > mapped_end ? needed : mapped_end;
    uint32_t old_guard = checked_heap.top + GUARD_AFTER_TOP;
    mark(contents_of(block), end < old_guard ? end : old_guard, 0);
    mark(end > old_guard || (uint32_t)block == ARENA ? end : old_guard, end + GUARD_AFTER_TOP,
         AFTER_BLOCK);
    mark((uint32_t)block, (uint32_t)block + GRANULE, AFTER_BLOCK);
    mark((uint32_t)block + GRANULE, contents_of(block), BLOCK_HEADER);
    checked_heap.top = end;
    *block = (struct block){.room = room, .state = FILLER};
    return block;
}

/* The kernel would refuse it to glibc's malloc too. */
static bool exceeds_ram(size_t size)
{
    struct sysinfo machine;
    return size >= LARGE_BLOCK && !sysinfo(&machine) && size / machine.mem_unit > machine.totalram;
}

struct block *heap_allocate(size_t size, size_t alignment)
{
    marks_start();
    if (exceeds_ram(size))
        return NULL;
    HOLD_HEAP();
    size_t room = size + (size > 2 * ALIGNMENT ? ALIGNMENT : 0);
    struct block **list = &reusable[class_of(&room)], *block = *list;
    if (block && alignment <= ALIGNMENT) {
        *list = *link_of(block);
        mark(contents_of(block), contents_of(block) + size, 0);
    } else {
        bool is_aligned = (checked_heap.top + sizeof *block) % alignment == 0;
        if (!is_aligned && !cut_from_top(-(checked_heap.top + 2 * sizeof *block) % alignment))
            return NULL;
        if (!(block = cut_from_top(room)))
            return NULL;
    }
    *block = (struct block){.size = size, .room = room};
    mark_object(contents_of(block), size, contents_of(block) + room, AFTER_BLOCK);
    live_bytes += room;
    return block;
}

void heap_release(struct block *block)
{
    uint32_t start = contents_of(block), first_page = (start + PAGE) & -PAGE;
    block->state = FREED;
    unset_clear((void *)start, block->size);
    mark(start, start + block->size + -block->size % GRANULE, FREED_BLOCK);
    if (block->room >= LARGE_BLOCK)
        madvise((void *)first_page, (start + block->room - first_page) & -PAGE, MADV_DONTNEED);
    *link_of(block) = NULL;
    *(oldest_freed ? link_of(newest_freed) : &oldest_freed) = block;
    newest_freed = block;
    live_bytes -= block->room;
    waiting_bytes += block->room;
    while (oldest_freed != block && waiting_bytes > FEWEST_WAITING + live_bytes / 4) {
        struct block *oldest = oldest_freed;
        size_t room = oldest->room;
        struct block **list = &reusable[class_of(&room)];
        oldest_freed = *link_of(oldest);
        *link_of(oldest) = *list;
        *list = oldest;
        waiting_bytes -= room;
    }
}

struct block *heap_block_starting_at(uint32_t address)
{
    bool is_start = address > ARENA && address < checked_heap.top && address % ALIGNMENT == 0 &&
                    *mark_of(address - GRANULE) == BLOCK_HEADER;
    return is_start ? (struct block *)address - 1 : NULL;
}

/* Between two blocks, it is the nearer one; but a live one is likelier than a freed one. */
const struct block *heap_nearest_block(uint32_t address)
{
    if (address < ARENA || address >= mapped_end)
        return NULL;
    HOLD_HEAP();
    const struct block *before = NULL;
    for_each_block (block) {
        if (block->state == FILLER)
            continue;
        if (contents_of(block) > address) {
            int past_end = before ? address - contents_of(before) - before->size : INT32_MAX;
            if (before && past_end >= 0 && before->state != block->state)
                return before->state == LIVE ? before : block;
            return past_end < (int)(contents_of(block) - address) ? before : block;
        }
        before = block;
    }
    return before;
}
