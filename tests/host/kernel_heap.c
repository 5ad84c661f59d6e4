/* Random kmalloc and kfree: objects keep their bytes, and every page comes back. */
#include <string.h>

#include "check.h"
#include "machine.h"
#include "mm/frame.h"
#include "mm/kheap.h"
#include "mm/kmalloc.h"
#include "mm/mmu.h"

#define OBJECTS 300
#define STEPS 20000

static struct object {
    char *start;
    size_t size;
    char fill;
} objects[OBJECTS];

static pte_t heap_entry(const char *address)
{
    return *page_entry(kernel_directory, (uintptr_t)address);
}

static bool is_in_page_heap(const char *address)
{
    return (uintptr_t)address - KHEAP_START < KHEAP_SIZE;
}

/* The host cannot follow an address in the page heap, so this does what the MMU would. */
static char *reach(char *address)
{
    if (!is_in_page_heap(address))
        return address;
    CHECK((heap_entry(address) & (PTE_PRESENT | PTE_USER)) == PTE_PRESENT);
    return physical_to_kernel(pte_frame(heap_entry(address)) + page_offset((uintptr_t)address));
}

static void allocate(struct object *object)
{
    uint32_t free_before = frames_free;
    object->size = random_below(4) ? random_below(1100) : random_below(10 * PAGE_SIZE);
    object->fill = (char)random();
    object->start = kmalloc(object->size);
    if (!object->start) {
        CHECK(frames_free == free_before && free_before * PAGE_SIZE <= object->size);
        return;
    }
    CHECK((uintptr_t)object->start % 16 == 0);
    for (size_t at = 0; at < object->size; at += PAGE_SIZE)
        memset(reach(object->start + at), object->fill, MIN(PAGE_SIZE, object->size - at));
}

static void release(struct object *object)
{
    for (size_t at = 0; at < object->size; at += 1 + at / 16)
        CHECK(*reach(object->start + at) == object->fill);
    if (is_in_page_heap(object->start)) /* a guard page lies on each side */
        CHECK(!heap_entry(object->start - 1) &&
              !heap_entry(object->start + page_round_up(object->size)));
    kfree(object->start);
    object->start = NULL;
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    machine_init(1 * MB); /* little enough to run out often */
    CHECK(kheap_init());
    uint32_t free_at_start = frames_free;
    for (int step = 0; step < STEPS; step++) {
        struct object *object = &objects[random_below(OBJECTS)];
        (object->start ? release : allocate)(object);
    }
    for (struct object *object = objects; object < objects + OBJECTS; object++)
        if (object->start)
            release(object);
    CHECK(frames_free == free_at_start);
}
