#include "mm/kmalloc.h"

#include "lib/list.h"
#include "lib/string.h"
#include "mm/frame.h"
#include "mm/kheap.h"
#include "mm/mmu.h"

#define GRAIN 16u           /* sizes are rounded up to a multiple of this */
#define LARGEST_SMALL 1008u /* four of these fit in a slab beside its header */

/* The header at the start of a slab. So a small object is never page-aligned, and a large one
 * always is. */
struct slab {
    _Alignas(GRAIN) struct list link; /* among the slabs of its size that have room */
    void **free_list;                 /* each free object holds a pointer to the next */
    uint16_t object_size, used;
};

/* The list of the slabs that have a free object of OBJECT_SIZE. */
static struct list *slabs_with_room(size_t object_size)
{
    static struct list lists[LARGEST_SMALL / GRAIN];
    struct list *list = &lists[object_size / GRAIN - 1];
    if (!list->next)
        list_init(list);
    return list;
}

/* Puts OBJECT on the free list of its SLAB. */
static void slab_put(struct slab *slab, void **object)
{
    if (!slab->free_list)
        list_append(slabs_with_room(slab->object_size), &slab->link);
    *object = slab->free_list;
    slab->free_list = object;
}

/* Divides a new frame into free objects of OBJECT_SIZE. False if there is no frame. */
static bool slab_create(size_t object_size)
{
    paddr_t frame = frame_alloc();
    if (frame == NO_FRAME)
        return false;
    struct slab *slab = physical_to_kernel(frame);
    *slab = (struct slab){.object_size = object_size};
    for (size_t offset = sizeof *slab; offset + object_size <= PAGE_SIZE; offset += object_size)
        slab_put(slab, physical_to_kernel(frame + offset));
    return true;
}

void *kmalloc(size_t size)
{
    if (size > LARGEST_SMALL)
        return size > KHEAP_SIZE ? NULL : kheap_alloc_pages(page_round_up(size) / PAGE_SIZE);

    size = (MAX(size, 1) + GRAIN - 1) / GRAIN * GRAIN;
    struct list *slabs = slabs_with_room(size);
    if (list_is_empty(slabs) && !slab_create(size))
        return NULL;
    struct slab *slab = CONTAINER_OF(slabs->next, struct slab, link);
    void **object = slab->free_list;
    slab->free_list = *object;
    slab->used++;
    if (!slab->free_list)
        list_remove(&slab->link);
    return object;
}

void *kmalloc_zeroed(size_t size)
{
    void *object = kmalloc(size);
    return object ? memset(object, 0, size) : NULL;
}

void kfree(void *object)
{
    size_t offset = (uintptr_t)object % PAGE_SIZE;
    if (offset == 0) {
        if (object)
            kheap_free_pages(object);
        return;
    }
    struct slab *slab = (struct slab *)((char *)object - offset);
    ASSERT(slab->used > 0 && object != slab->free_list); /* or it is being freed twice */
    if (CHECKED)
        memset(object, JUNK, slab->object_size);
    slab_put(slab, object);
    if (--slab->used == 0) {
        list_remove(&slab->link);
        frame_release(kernel_to_physical(slab));
    }
}
