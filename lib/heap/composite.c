#include "composite.h"

#include "mapped.h"

/* Keeps a longer path out of its caller, whose short path then has few registers to save. */
#define OUT_OF_LINE __attribute__((noinline))

struct composite composite_state;
static struct composite *const composite = &composite_state;

static size_t size_class(size_t size)
{
    return (size - 1) / HEAP_ALIGNMENT;
}

/* A request for 0 bytes wraps around to the highest class, and so is left to the lists. */
static bool composite_is_small(size_t bytes, size_t alignment)
{
    return size_class(bytes) <= size_class(COMPOSITE_POOL_LIMIT) && alignment == HEAP_ALIGNMENT;
}

static size_t composite_page(const void *pointer)
{
    return (uintptr_t)pointer / SLAB_SIZE - composite->first_page;
}

static bool composite_is_slot(const void *pointer)
{
    size_t page = composite_page(pointer);
    return page < composite->pages && composite->is_slab[page];
}

/* The block that the program passed to free or realloc; NULL if the lists do not cover it. */
static inline struct block *composite_block(void *pointer)
{
    if (pointer < (void *)bins_state.first || pointer > (void *)bins_state.limit)
        return NULL;
    if (pointer > (void *)bins_state.top)
        misuse_stop(MISUSE_DOUBLE_FREE, pointer);
    return block_in_use(pointer, bins_state.top);
}

static void composite_count(size_t size, int change)
{
    if (size <= COMPOSITE_SMALL_BLOCK)
        composite->population[size_class(size)] += change;
}

/* Makes the table of slabs reach PAGE. The table is itself a block from the lists. */
static bool composite_cover(const void *page)
{
    composite->first_page = (uintptr_t)bins_state.first / SLAB_SIZE;
    if (composite_page(page) < composite->pages)
        return true;
    size_t pages = 2 * (composite_page(page) + 1);
    struct block *block = bins_allocate(block_size_for(pages), HEAP_ALIGNMENT);
    if (!block)
        return false;
    bool *table = memset(block_payload(block), false, pages);
    if (composite->is_slab) {
        memcpy(table, composite->is_slab, composite->pages);
        bins_release(block_of(composite->is_slab));
    }
    composite->is_slab = table;
    composite->pages = pages;
    return true;
}

OUT_OF_LINE static bool composite_add_slab(size_t class)
{
    struct block *block = bins_allocate(SLAB_SIZE, SLAB_SIZE);
    if (!block)
        return false;
    void *page = block_payload(block);
    if (!composite_cover(page)) {
        bins_release(block);
        return false;
    }
    composite->is_slab[composite_page(page)] = true;
    slab_push(&composite->open[class], slab_create(page, (class + 1) * HEAP_ALIGNMENT));
    return true;
}

OUT_OF_LINE static void composite_remove_slab(struct slab *slab)
{
    slab_unlink(&composite->open[size_class(slab->slot_size)], slab);
    composite->is_slab[composite_page(slab)] = false;
    bins_release(block_of(slab_start(slab)));
}

static inline void *composite_take_slot(size_t class)
{
    struct slab *slab = composite->open[class];
    void *slot = slab_list_take(slab);
    if (slab_is_full(slab))
        slab_unlink(&composite->open[class], slab);
    return slot;
}

/* A slab is worth its page once blocks of its size would fill half of it. */
static bool composite_is_common(size_t size)
{
    return composite->population[size_class(size)] * size >= SLAB_SIZE / 2;
}

OUT_OF_LINE static void *composite_allocate_block(size_t bytes, size_t alignment)
{
    if (bytes >= COMPOSITE_MAP_FROM) {
        bins_trim();
        return mapped_allocate(bytes, alignment);
    }
    size_t size = block_size_for(bytes);
    if (composite_is_small(bytes, alignment) && composite_is_common(size) &&
        composite_add_slab(size_class(bytes)))
        return composite_take_slot(size_class(bytes));

    struct block *block = bins_allocate(size, alignment);
    if (!block)
        return NULL;
    composite_count(block_size(block), +1);
    return block_payload(block);
}

static inline void *composite_allocate(size_t bytes, size_t alignment)
{
    if (composite_is_small(bytes, alignment) && composite->open[size_class(bytes)])
        return composite_take_slot(size_class(bytes));
    return composite_allocate_block(bytes, alignment);
}

OUT_OF_LINE static void composite_release_block(void *pointer)
{
    struct block *block = composite_block(pointer);
    if (block) {
        composite_count(block_size(block), -1);
        bins_release(block);
    } else {
        mapped_release(pointer);
    }
}

static inline void composite_release(void *pointer)
{
    if (!composite_is_slot(pointer)) {
        composite_release_block(pointer);
        return;
    }
    struct slab *slab = slab_of(pointer);
    if (slab_is_full(slab))
        slab_push(&composite->open[size_class(slab->slot_size)], slab);
    slab_list_give(slab, pointer);
    if (!slab->used)
        composite_remove_slab(slab);
}

static void *composite_resize(void *pointer, size_t bytes)
{
    if (composite_is_slot(pointer))
        return size_class(bytes) == size_class(slab_of(pointer)->slot_size) ? pointer : NULL;

    struct block *block = composite_block(pointer);
    if (bytes >= COMPOSITE_MAP_FROM) {
        bins_trim();
        return block ? NULL : mapped_resize(pointer, bytes);
    }
    if (!block)
        return NULL;
    size_t old_size = block_size(block);
    block = bins_resize(block, block_size_for(bytes));
    if (!block)
        return NULL;
    composite_count(old_size, -1);
    composite_count(block_size(block), +1);
    return block_payload(block);
}

static size_t composite_usable_size(void *pointer)
{
    if (composite_is_slot(pointer))
        return slab_of(pointer)->slot_size;
    struct block *block = composite_block(pointer);
    return block ? block_size(block) - BLOCK_HEADER : mapped_usable_size(pointer);
}

const struct heap composite_heap = {
    "composite", composite_allocate, composite_release, composite_resize, composite_usable_size,
};
