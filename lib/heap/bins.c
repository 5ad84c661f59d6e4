#include "bins.h"

#include "system.h"

/* A search looks at so many blocks of a bin at most, which bounds the time of any request. */
#define SEARCH_LIMIT 12

/* The break rises by this share of the heap more than is needed. That wastes no more than this
 * share, and the number of system calls grows only as the logarithm of the heap's size. */
#define GROWTH_SHARE 64

/* The share of the heap that is set aside at a time for small and large blocks to divide. */
#define STRETCH_SHARE 32

/* A top this large goes back to the kernel. It is twice the largest request, so a program that
 * allocates and frees one block over and over does not move the break each time. */
#define TRIM_FROM (256u * 1024)

struct bins bins_state;
static struct bins *const bins = &bins_state;

static inline void bins_insert(struct block *block, size_t size)
{
    unsigned bin = bin_for(size);
    block_mark_free(block, size);
    block_push(&bins->bin[bin], block);
    bins->occupied |= 1u << bin;
}

static inline void bins_remove(struct block *block)
{
    unsigned bin = bin_for(block->header); /* a free block has no flags */
    block_unlink(&bins->bin[bin], block);
    if (!bins->bin[bin])
        bins->occupied ^= 1u << bin;
}

static size_t bins_span(void)
{
    return block_distance(bins->first, bins->top);
}

static size_t bins_top_size(void)
{
    return (uintptr_t)bins->limit - (uintptr_t)bins->top;
}

/* Makes BLOCK a used block of SIZE, and frees the rest of the ROOM that it lies in. */
static inline struct block *bins_use(struct block *block, size_t size, size_t room)
{
    if (room - size >= BLOCK_MINIMUM) {
        bins_insert(block_at(block, size), room - size);
    } else {
        size = room;
        block_at(block, room)->header &= ~BLOCK_AFTER_FREE;
    }
    block_mark_used(block, size);
    return block;
}

/* Raises the break so that SIZE bytes can be cut from the top. If other code has moved the break,
 * the top moves past that code's memory. */
OUT_OF_LINE static bool bins_grow(size_t size)
{
    char *old_break = system_break();
    struct block *top = old_break == bins->limit ? bins->top : block_first_from(old_break);
    size_t needed = (uintptr_t)block_payload(top) + size - (uintptr_t)old_break;
    size_t growth = needed + ALIGN_UP(bins_span() / GROWTH_SHARE, HEAP_ALIGNMENT);
    if (!system_raise_break(growth) && !system_raise_break(growth = needed))
        return false;

    if (!bins->first)
        bins->first = top;
    else if (top != bins->top)
        bins->top->header = block_distance(bins->top, top) | BLOCK_USED | BLOCK_FOREIGN;
    bins->top = top;
    bins->limit = old_break + growth;
    return true;
}

OUT_OF_LINE void bins_trim(void)
{
    if (bins_top_size() < HEAP_PAGE_SIZE || system_break() != bins->limit)
        return;
    system_lower_break(bins_top_size() - BLOCK_HEADER);
    bins->limit = block_payload(bins->top);
}

/* When small and large requests alternate, the small would pin the holes that the large leave. So
 * a request that is clearly smaller than the one before is cut from the far end of a free stretch,
 * and all others from the near end: each kind then lies with its like. */
static inline bool bins_takes_far_end(size_t size, size_t alignment)
{
    size_t before = bins->last_request;
    bins->last_request = size;
    return alignment == HEAP_ALIGNMENT && size + size / 4 < before;
}

/* The top has no far end, so a free stretch is left in front of a block that wants one. */
static struct block *bins_cut_from_top(size_t size, size_t alignment, bool far_end)
{
    size_t gap =
        far_end ? bins_span() / STRETCH_SHARE / size * size : block_gap(bins->top, alignment);
    while (bins_top_size() < gap + size + BLOCK_HEADER) {
        if (!bins_grow(gap + size))
            return NULL;
        if (!far_end) /* the top may have moved */
            gap = block_gap(bins->top, alignment);
    }
    struct block *block = block_at(bins->top, gap);
    block->header = size | BLOCK_USED;
    if (gap)
        bins_insert(bins->top, gap);
    bins->top = block_after(block);
    return block;
}

/* Best fit: the smallest block that serves, from the first bin that has one. */
static inline struct block *bins_search(size_t size, size_t alignment)
{
    for (uint32_t left = bins->occupied & -1u << bin_for(size); left; left &= left - 1) {
        struct block *best = NULL, *block = bins->bin[__builtin_ctz(left)];
        size_t best_size = SIZE_MAX;
        for (unsigned seen = 0; block && seen < SEARCH_LIMIT; block = block->next, seen++) {
            size_t found = block->header;
            if (found >= best_size || found < block_gap(block, alignment) + size)
                continue;
            if (found == size)
                return block;
            best = block;
            best_size = found;
        }
        if (best)
            return best;
    }
    return NULL;
}

struct block *bins_allocate(size_t size, size_t alignment)
{
    struct block *block = bins_search(size, alignment);
    bool far_end = bins_takes_far_end(size, alignment);
    if (!block)
        return bins_cut_from_top(size, alignment, far_end);

    size_t room = block_size(block), gap = block_gap(block, alignment);
    if (far_end && room - size >= BLOCK_MINIMUM)
        gap = room - size;
    bins_remove(block);
    if (gap)
        bins_insert(block, gap);
    return bins_use(block_at(block, gap), size, room - gap);
}

/* The size of the free block after BLOCK, or 0. */
static inline size_t bins_free_after(const struct block *block)
{
    struct block *after = block_after(block);
    return after != bins->top && block_is_free(after) ? block_size(after) : 0;
}

size_t bins_release(struct block *block)
{
    size_t size = block_size(block), free_after = bins_free_after(block);
    if (free_after)
        bins_remove(block_at(block, size));
    size += free_after;
    block->header &= ~BLOCK_USED; /* so that a second free is noticed */
    if (block->header & BLOCK_AFTER_FREE) {
        block = block_before(block);
        bins_remove(block);
        size += block_size(block);
    }
    if (block_at(block, size) != bins->top) {
        bins_insert(block, size);
        return size;
    }
    bins->top = block;
    if (bins_top_size() >= TRIM_FROM)
        bins_trim();
    return size;
}

/* How far a growing BLOCK may move down into the free block before it. The move must gain enough
 * to pay for the copy. It leaves an eighth of the hole to the small requests that would otherwise
 * land behind the block, in its way. */
static size_t bins_slide_distance(const struct block *block)
{
    if (!(block->header & BLOCK_AFTER_FREE))
        return 0;
    size_t hole = block_size(block_before(block));
    if (hole < block_size(block) / 16)
        return 0;
    return hole - ALIGN_DOWN(hole / 8, BLOCK_MINIMUM);
}

static struct block *bins_slide(struct block *block, size_t distance)
{
    struct block *hole = block_before(block);
    size_t size = block_size(block), left = block_size(hole) - distance;
    struct block *moved = block_at(hole, left);
    bins_remove(hole);
    memmove(block_payload(moved), block_payload(block), size - BLOCK_HEADER);
    moved->header = (distance + size) | BLOCK_USED;
    if (left)
        bins_insert(hole, left);
    return moved;
}

/* A block grows into what follows it, failing that into the hole before it, and failing that by
 * raising the break. */
struct block *bins_resize(struct block *block, size_t size)
{
    bool last = block_after(block) == bins->top;
    size_t following = last ? bins_top_size() - BLOCK_HEADER : bins_free_after(block);
    size_t room = block_size(block) + following;
    if (room < size) {
        size_t distance = bins_slide_distance(block);
        if (room + distance >= size)
            block = bins_slide(block, distance);
        else if (!last || !bins_grow(size - block_size(block)) || block_after(block) != bins->top)
            return NULL;
    }
    if (last) {
        block_mark_used(block, size);
        bins->top = block_after(block);
        return block;
    }
    if (following)
        bins_remove(block_after(block));
    return bins_use(block, size, block_size(block) + following);
}
