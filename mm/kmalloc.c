#include "mm/kmalloc.h"

#include "lib/list.h"
#include "lib/string.h"
#include "mm/frame.h"
#include "mm/kheap.h"
#include "mm/mmu.h"

#define GRAIN 16u
#define LARGEST_CARVED 1008u /* four fit in a page beside its header */

/* Starts each carved page. So a small object is never page-aligned, and a large one always is. */
struct carved_page {
    _Alignas(GRAIN) struct list link; /* among the pages of its size that have room */
    void **freed;                     /* freed objects, each pointing to the next */
    uint16_t object_size, used, never_used_offset;
};

static struct list *pages_with_room(size_t object_size)
{
    static struct list lists[LARGEST_CARVED / GRAIN];
    struct list *list = &lists[object_size / GRAIN - 1];
    if (!list->next)
        list_init(list);
    return list;
}

static bool is_full(const struct carved_page *page)
{
    return !page->freed && page->never_used_offset + page->object_size > (int)PAGE_SIZE;
}

static struct carved_page *page_with_room(size_t object_size)
{
    struct list *list = pages_with_room(object_size);
    if (!list_is_empty(list))
        return CONTAINER_OF(list->next, struct carved_page, link);

    paddr_t frame = frame_alloc();
    if (frame == NO_FRAME)
        return NULL;
    struct carved_page *page = physical_to_kernel(frame);
    *page = (struct carved_page){.object_size = object_size, .never_used_offset = sizeof *page};
    list_append(list, &page->link);
    return page;
}

static void *carve(struct carved_page *page)
{
    void *object = page->freed;
    if (object) {
        page->freed = *page->freed;
    } else {
        object = (char *)page + page->never_used_offset;
        page->never_used_offset += page->object_size;
    }
    page->used++;
    if (is_full(page))
        list_remove(&page->link);
    return object;
}

void *kmalloc(size_t size)
{
    if (size > KHEAP_SIZE || allocation_should_fail())
        return NULL;
    if (size > LARGEST_CARVED)
        return kheap_alloc_pages(page_round_up(size) / PAGE_SIZE);
    struct carved_page *page = page_with_room((MAX(size, 1) + GRAIN - 1) / GRAIN * GRAIN);
    return page ? carve(page) : NULL;
}

void *kmalloc_zeroed(size_t size)
{
    void *object = kmalloc(size);
    return object ? memset(object, 0, size) : NULL;
}

char *kmalloc_text(const char *text, size_t length)
{
    char *copy = kmalloc(length + 1);
    if (!copy)
        return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

void kfree(void *object)
{
    size_t offset = (uintptr_t)object % PAGE_SIZE;
    if (offset == 0) {
        if (object)
            kheap_free_pages(object);
        return;
    }
    struct carved_page *page = (struct carved_page *)((char *)object - offset);
    if (is_full(page))
        list_append(pages_with_room(page->object_size), &page->link);
    *(void **)object = page->freed;
    page->freed = object;
    if (--page->used == 0) {
        list_remove(&page->link);
        frame_release(kernel_to_physical(page));
    }
}
