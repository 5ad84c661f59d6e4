#include "pool.h"

#include "mapped.h"
#include "system.h"

struct pools pool_state;
static struct pools *const pools = &pool_state;

const uint16_t pool_sizes[POOL_COUNT] = {16,  32,  48,  64,  80,  96,   112,  128,
                                         192, 256, 400, 512, 672, 1008, 1344, 2016};

/* The first pool whose slots are large enough and aligned well enough, or POOL_COUNT. */
static size_t pool_for(size_t size, size_t alignment)
{
    size_t index = 0;
    while (index < POOL_COUNT && (pool_sizes[index] < size || pool_sizes[index] & (alignment - 1)))
        index++;
    return index;
}

static void *pool_find_page(void)
{
    struct slab *empty = pools->empty;
    if (empty) {
        slab_unlink(&pools->empty, empty);
        return slab_start(empty);
    }
    char *old_break = system_break(), *page = (char *)ALIGN_UP(old_break, SLAB_SIZE);
    if (!system_raise_break(page - old_break + SLAB_SIZE))
        return NULL;
    if (!pools->start)
        pools->start = page;
    pools->end = page + SLAB_SIZE;
    return page;
}

static void *pool_allocate(size_t size, size_t alignment)
{
    size_t index = pool_for(size, alignment);
    if (index == POOL_COUNT)
        return mapped_allocate(size, alignment);

    struct pool *pool = &pools->pool[index];
    if (!pool->open) {
        void *page = pool_find_page();
        if (!page)
            return NULL;
        slab_push(&pool->open, slab_create(page, pool_sizes[index]));
    }
    struct slab *slab = pool->open;
    void *slot = slab->slot_size < POOL_BITMAP_FROM ? slab_list_take(slab) : slab_bitmap_take(slab);
    if (slab_is_full(slab)) {
        slab_unlink(&pool->open, slab);
        slab_push(&pool->full, slab);
    }
    return slot;
}

/* The slab of the slot that the program passed to free or realloc; NULL if it is in no slab. */
static struct slab *pool_slab(void *pointer)
{
    if ((char *)pointer < pools->start || (char *)pointer >= pools->end)
        return NULL;
    struct slab *slab = slab_of(pointer);
    size_t index = pool_for(slab->slot_size, HEAP_ALIGNMENT);
    if (index == POOL_COUNT || pool_sizes[index] != slab->slot_size)
        misuse_stop(MISUSE_CORRUPTION, pointer);
    size_t offset = (char *)pointer - slab_start(slab);
    if (offset % slab->slot_size || offset / slab->slot_size >= slab->capacity)
        misuse_stop(MISUSE_INVALID_FREE, pointer);
    if (!slab->used)
        misuse_stop(MISUSE_DOUBLE_FREE, pointer);
    return slab;
}

static void pool_release(void *pointer)
{
    struct slab *slab = pool_slab(pointer);
    if (!slab) {
        mapped_release(pointer);
        return;
    }
    struct pool *pool = &pools->pool[pool_for(slab->slot_size, HEAP_ALIGNMENT)];
    struct slab **old_list = slab_is_full(slab) ? &pool->full : &pool->open;
    if (slab->slot_size < POOL_BITMAP_FROM)
        slab_list_give(slab, pointer);
    else
        slab_bitmap_give(slab, pointer);
    slab_unlink(old_list, slab);
    slab_push(slab->used ? &pool->open : &pools->empty, slab);
}

/* A slot cannot change its size, but it may already have the right one. */
static void *pool_resize(void *pointer, size_t size)
{
    struct slab *slab = pool_slab(pointer);
    size_t index = pool_for(size, HEAP_ALIGNMENT);
    if (index == POOL_COUNT)
        return slab ? NULL : mapped_resize(pointer, size);
    return slab && slab->slot_size == pool_sizes[index] ? pointer : NULL;
}

static size_t pool_usable_size(void *pointer)
{
    struct slab *slab = pool_slab(pointer);
    return slab ? slab->slot_size : mapped_usable_size(pointer);
}

const struct heap pool_heap = {"pool", pool_allocate, pool_release, pool_resize, pool_usable_size};
