/* A slab is one page cut into slots of one size. Slots need no header, since an address leads to
 * its page and so to the record at the page's end.
 *
 *     | slot | slot | slot | ...                     | struct slab |
 *
 * A slab's slots are managed either by a free list or by a bitmap, never by both.
 */
#pragma once

#include "heap.h"
#include "misuse.h"

#define SLAB_SIZE 4096u

/* The page's last four bytes are left for the header of a block that may follow. */
#define SLAB_USABLE (SLAB_SIZE - sizeof(uint32_t))
#define SLAB_SLOT_BYTES ALIGN_DOWN(SLAB_USABLE - sizeof(struct slab), HEAP_ALIGNMENT)

struct slot {
    struct slot *next; /* only while the slot is free */
};

struct slab {
    struct slab *previous, *next; /* among slabs of the same slot size */
    struct slot *free;            /* by list: the slot freed last */
    char *untouched;              /* by list: slots from here on have never been used */
    uint32_t map;                 /* by bitmap: a bit for each slot in use, so 32 slots at most */
    uint16_t slot_size, capacity, used;
};

static inline struct slab *slab_of(const void *slot)
{
    return (struct slab *)(ALIGN_DOWN(slot, SLAB_SIZE) + SLAB_SLOT_BYTES);
}

static inline char *slab_start(const struct slab *slab)
{
    return (char *)ALIGN_DOWN(slab, SLAB_SIZE);
}

/* Makes an empty slab of PAGE, which is aligned to SLAB_SIZE. */
static inline struct slab *slab_create(void *page, size_t slot_size)
{
    struct slab *slab = slab_of(page);
    *slab = (struct slab){
        .untouched = page, .slot_size = slot_size, .capacity = SLAB_SLOT_BYTES / slot_size};
    return slab;
}

static inline bool slab_is_full(const struct slab *slab)
{
    return slab->used == slab->capacity;
}

/* By free list: the links cost no memory, as they lie in the free slots. SLAB is not full. */
static inline void *slab_list_take(struct slab *slab)
{
    struct slot *slot = slab->free;
    if (slot) {
        slab->free = slot->next;
    } else {
        slot = (struct slot *)slab->untouched;
        slab->untouched += slab->slot_size;
    }
    slab->used++;
    return slot;
}

static inline void slab_list_give(struct slab *slab, void *pointer)
{
    struct slot *slot = pointer;
    if (slot == slab->free) /* to look further would mean walking the list */
        misuse_stop(MISUSE_DOUBLE_FREE, pointer);
    slot->next = slab->free;
    slab->free = slot;
    slab->used--;
}

/* By bitmap: a write to a freed slot breaks nothing, and any double free shows. SLAB is not
 * full. */
static inline void *slab_bitmap_take(struct slab *slab)
{
    unsigned index = __builtin_ctz(~slab->map);
    slab->map |= 1u << index;
    slab->used++;
    return slab_start(slab) + index * slab->slot_size;
}

static inline void slab_bitmap_give(struct slab *slab, void *pointer)
{
    uint32_t bit = 1u << ((char *)pointer - slab_start(slab)) / slab->slot_size;
    if (!(slab->map & bit))
        misuse_stop(MISUSE_DOUBLE_FREE, pointer);
    slab->map &= ~bit;
    slab->used--;
}

static inline void slab_push(struct slab **list, struct slab *slab)
{
    slab->previous = NULL;
    slab->next = *list;
    if (*list)
        (*list)->previous = slab;
    *list = slab;
}

static inline void slab_unlink(struct slab **list, struct slab *slab)
{
    if (slab->previous)
        slab->previous->next = slab->next;
    else
        *list = slab->next;
    if (slab->next)
        slab->next->previous = slab->previous;
}
