/* What must be true of each heap's structure between any two calls. */
#include "invariants.h"

#include "lib/heap/bitmap.h"
#include "lib/heap/composite.h"
#include "lib/heap/free_list.h"
#include "lib/heap/mapped.h"
#include "lib/heap/page.h"
#include "lib/heap/pool.h"

struct census {
    size_t used, free;
    bool ends_free;
};

static struct census walk_blocks(struct block *first, struct block *end)
{
    struct census census = {0};
    for (struct block *block = first; block != end; block = block_after(block)) {
        CHECK(block < end && block_size(block) >= HEAP_ALIGNMENT);
        CHECK((uintptr_t)block_payload(block) % HEAP_ALIGNMENT == 0);
        CHECK(!!(block->header & BLOCK_AFTER_FREE) == census.ends_free);
        if (block_is_free(block)) {
            CHECK(!census.ends_free && block_before(block_after(block)) == block);
            census.free++;
        } else if (!(block->header & BLOCK_FOREIGN)) {
            census.used++;
        }
        census.ends_free = block_is_free(block);
    }
    return census;
}

static size_t walk_links(struct block *head)
{
    size_t count = 0;
    for (struct block *block = head, *previous = NULL; block; block = block->next, count++) {
        CHECK(block_is_free(block) && block->previous == previous);
        previous = block;
    }
    return count;
}

static size_t check_free_list(void)
{
    struct census census = walk_blocks(free_list_state.first, free_list_state.end);
    CHECK(walk_links(free_list_state.head) == census.free);
    return census.used;
}

static size_t check_bitmap(void)
{
    struct bitmap *bitmap = &bitmap_state.bitmap;
    size_t heads = 0;
    uint32_t used_before = 0;
    for (size_t position = 0; position < BITMAP_WORDS(bitmap->count); position++) {
        uint32_t word = bitmap->map[position];
        uint32_t used = word & 0x55555555, head = word >> 1 & 0x55555555;
        CHECK(word == bitmap->backup[position] && !(head & ~used));
        CHECK(!(used & ~head & ~(used << 2 | used_before))); /* no body follows a free block */
        CHECK((bitmap->full[position / 32] >> position % 32 & 1) == (used == 0x55555555));
        CHECK(used == 0x55555555 || (position + 1) * BITMAP_PER_WORD > bitmap->lowest_free);
        heads += __builtin_popcount(head);
        used_before = used >> 30;
    }
    return heads;
}

static size_t check_mapped(void)
{
    size_t count = 0;
    struct mapped *previous = NULL;
    for (struct mapped *block = mapped_blocks; block; block = block->next, count++) {
        CHECK(block->previous == previous && block->offset < block->length);
        previous = block;
    }
    return count;
}

static size_t check_slab(struct slab *slab, bool by_bitmap)
{
    size_t free = 0, touched = (slab->untouched - slab_start(slab)) / slab->slot_size;
    for (struct slot *slot = slab->free; slot; slot = slot->next, free++)
        CHECK(slab_of(slot) == slab && ((char *)slot - slab_start(slab)) % slab->slot_size == 0);
    CHECK(slab->used && slab->used <= slab->capacity);
    CHECK(slab->used == (by_bitmap ? (size_t)__builtin_popcount(slab->map) : touched - free));
    CHECK(!by_bitmap || slab->capacity <= 32);
    return slab->used;
}

static size_t walk_slabs(struct slab *head, size_t slot_size, bool full)
{
    size_t count = 0;
    for (struct slab *slab = head, *previous = NULL; slab; slab = slab->next, count++) {
        CHECK(slab->previous == previous && slab->slot_size == slot_size);
        CHECK(slab_is_full(slab) == full);
        previous = slab;
    }
    return count;
}

static size_t check_pool(void)
{
    size_t used = check_mapped();
    for (size_t index = 0; index < POOL_COUNT; index++) {
        for (int full = 0; full < 2; full++) {
            struct slab *head = full ? pool_state.pool[index].full : pool_state.pool[index].open;
            walk_slabs(head, pool_sizes[index], full);
            for (struct slab *slab = head; slab; slab = slab->next)
                used += check_slab(slab, slab->slot_size >= POOL_BITMAP_FROM);
        }
    }
    for (struct slab *slab = pool_state.empty; slab; slab = slab->next)
        CHECK(!slab->used);
    return used;
}

static size_t check_bins(void)
{
    struct census census = walk_blocks(bins_state.first, bins_state.top);
    CHECK(!census.ends_free);
    CHECK(!bins_state.top || (char *)block_payload(bins_state.top) <= bins_state.limit);
    for (unsigned bin = 0; bin < BIN_COUNT; bin++) {
        CHECK((bins_state.occupied >> bin & 1) == (bins_state.bin[bin] != NULL));
        census.free -= walk_links(bins_state.bin[bin]);
        for (struct block *block = bins_state.bin[bin]; block; block = block->next)
            CHECK(bin_for(block_size(block)) == bin);
    }
    CHECK(census.free == 0);
    return census.used;
}

static size_t check_composite(void)
{
    struct composite *state = &composite_state;
    size_t used = check_bins() + check_mapped(), open = 0;
    for (size_t page = 0; page < state->pages; page++) {
        if (!state->is_slab[page])
            continue;
        struct slab *slab = slab_of((void *)((state->first_page + page) * SLAB_SIZE));
        CHECK(!block_is_free(block_of(slab_start(slab))));
        used += check_slab(slab, false) - 1;
        open += !slab_is_full(slab);
    }
    for (size_t size = HEAP_ALIGNMENT; size <= COMPOSITE_POOL_LIMIT; size += HEAP_ALIGNMENT)
        open -= walk_slabs(state->open[size / HEAP_ALIGNMENT - 1], size, false);
    CHECK(open == 0);
    for (size_t class = 0; class < COMPOSITE_BLOCK_CLASSES; class ++) {
        struct block *spare = state->spare[class];
        CHECK(state->population[class] <= used);
        CHECK(!spare || (state->has_spares && !block_is_free(spare)));
        CHECK(!spare || block_size(spare) == (class + 1) * HEAP_ALIGNMENT);
    }
    for (size_t class = 0; class < COMPOSITE_BLOCK_CLASSES; class ++)
        used -= state->spare[class] != NULL;
    return used;
}

static size_t check_page(void)
{
    size_t live = 0, freed = 0;
    for (size_t index = 1; index <= page_state.records; index++) {
        struct page_record *record = &page_state.tables->record[index];
        if (record->status == PAGE_UNUSED)
            continue;
        uintptr_t guard = ALIGN_UP(record->pointer + record->size, HEAP_PAGE_SIZE);
        CHECK(guard + HEAP_PAGE_SIZE <= (uintptr_t)record->start + record->length);
        CHECK(page_state.tables->owner[guard / HEAP_PAGE_SIZE % PAGE_NUMBERS] == index);
        live += record->status == PAGE_LIVE;
        freed += record->status == PAGE_FREED;
    }
    CHECK(live == page_state.live && live <= page_state.live_limit);
    CHECK(freed == page_state.quarantined && freed <= PAGE_QUARANTINE_BLOCKS);
    CHECK(page_state.quarantined_bytes <= PAGE_QUARANTINE_BYTES);
    CHECK(check_composite() == page_state.unguarded);
    return live + page_state.unguarded;
}

size_t check_invariants(const struct heap *heap)
{
    if (heap == &free_list_heap)
        return check_free_list();
    if (heap == &bitmap_heap)
        return check_bitmap();
    if (heap == &pool_heap)
        return check_pool();
    return heap == &composite_heap ? check_composite() : check_page();
}
