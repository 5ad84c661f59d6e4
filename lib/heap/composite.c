#include "composite.h"

#include "mapped.h"
#include "system.h"

/* Compiles all that a function calls into it, so that constant arguments fold away. */
#define FLAT OUT_OF_LINE __attribute__((flatten))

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

/* Makes the table of slabs reach PAGE. Each page of the table covers 16 MB. */
static bool composite_cover(const void *page)
{
    composite->first_page = (uintptr_t)bins_state.first / SLAB_SIZE;
    size_t pages = ALIGN_UP(composite_page(page) + 1, HEAP_PAGE_SIZE);
    if (pages <= composite->pages)
        return true;
    bool *table = composite->is_slab ? system_remap(composite->is_slab, composite->pages, pages)
                                     : system_map(pages);
    if (table) {
        composite->is_slab = table;
        composite->pages = pages;
    }
    return table;
}

/* The spare blocks must not keep a large hole from reaching the top, and so the kernel. */
OUT_OF_LINE static void composite_drop_spares(void)
{
    for (size_t class = 0; class < COMPOSITE_BLOCK_CLASSES; class ++) {
        if (composite->spare[class]) {
            composite->population[class]--;
            bins_release(composite->spare[class]);
            composite->spare[class] = NULL;
        }
    }
    composite->has_spares = false;
}

static void composite_give_to_lists(struct block *block)
{
    if (bins_release(block) >= COMPOSITE_MAP_FROM && composite->has_spares)
        composite_drop_spares();
}

OUT_OF_LINE static void composite_remove_slab(struct slab *slab)
{
    slab_unlink(&composite->open[size_class(slab->slot_size)], slab);
    composite->is_slab[composite_page(slab)] = false;
    composite_give_to_lists(block_of(slab_start(slab)));
}

static inline void *composite_take_slot(size_t class)
{
    struct slab *slab = composite->open[class];
    void *slot = slab_list_take(slab);
    if (slab_is_full(slab))
        slab_unlink(&composite->open[class], slab);
    return slot;
}

/* Serves a request for BYTES from a new slab. */
OUT_OF_LINE static void *composite_add_slab(size_t bytes)
{
    struct block *block = bins_allocate(SLAB_SIZE, SLAB_SIZE);
    if (!block)
        return NULL;
    void *page = block_payload(block);
    if (!composite_cover(page)) {
        bins_release(block);
        return NULL;
    }
    size_t class = size_class(bytes);
    composite->is_slab[composite_page(page)] = true;
    slab_push(&composite->open[class], slab_create(page, (class + 1) * HEAP_ALIGNMENT));
    return composite_take_slot(class);
}

/* A slab is worth its page once blocks of its size would fill half of it. */
static bool composite_is_common(size_t size)
{
    return composite->population[size_class(size)] * size >= SLAB_SIZE / 2;
}

static void *composite_map(size_t bytes, size_t alignment)
{
    bins_trim(); /* the top is of no use to such a request */
    return mapped_allocate(bytes, alignment);
}

static void *composite_from_lists(size_t bytes, size_t alignment)
{
    struct block *block = bins_allocate(block_size_for(bytes), alignment);
    if (!block)
        return NULL;
    composite_count(block_size(block), +1);
    return block_payload(block);
}

FLAT static void *composite_allocate_middle(size_t bytes)
{
    return composite_from_lists(bytes, HEAP_ALIGNMENT);
}

/* A small request, when its pool has no free slot. */
static void *composite_allocate_rare(size_t bytes)
{
    size_t size = block_size_for(bytes);
    struct block *spare = composite->spare[size_class(size)];
    if (spare) {
        composite->spare[size_class(size)] = NULL;
        return block_payload(spare);
    }
    return composite_is_common(size) ? composite_add_slab(bytes) : composite_allocate_middle(bytes);
}

static inline void *composite_allocate(size_t bytes, size_t alignment)
{
    if (composite_is_small(bytes, alignment)) {
        size_t class = size_class(bytes);
        return composite->open[class] ? composite_take_slot(class) : composite_allocate_rare(bytes);
    }
    if (bytes >= COMPOSITE_MAP_FROM)
        return composite_map(bytes, alignment);
    return alignment == HEAP_ALIGNMENT ? composite_allocate_middle(bytes)
                                       : composite_from_lists(bytes, alignment);
}

FLAT static void composite_release_middle(struct block *block)
{
    composite_count(block_size(block), -1);
    composite_give_to_lists(block);
}

/* A small block is kept as its size's spare, unless it has a hole before it to merge with. */
static void composite_release_block(struct block *block)
{
    if (block_size(block) <= COMPOSITE_SMALL_BLOCK) {
        struct block **spare = &composite->spare[size_class(block_size(block))];
        if (*spare == block)
            misuse_stop(MISUSE_DOUBLE_FREE, block_payload(block));
        if (!*spare && !(block->header & BLOCK_AFTER_FREE)) {
            *spare = block;
            composite->has_spares = true;
            return;
        }
    }
    composite_release_middle(block);
}

static inline void composite_release_slot(void *pointer)
{
    struct slab *slab = slab_of(pointer);
    if (slab_is_full(slab))
        slab_push(&composite->open[size_class(slab->slot_size)], slab);
    slab_list_give(slab, pointer);
    if (!slab->used)
        composite_remove_slab(slab);
}

static inline void composite_release(void *pointer)
{
    struct block *block;
    if (composite_is_slot(pointer))
        composite_release_slot(pointer);
    else if ((block = composite_block(pointer)))
        composite_release_block(block);
    else
        mapped_release(pointer);
}

static inline void *composite_resize(void *pointer, size_t bytes)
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
    if (block_size_for(bytes) == old_size)
        return pointer;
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
