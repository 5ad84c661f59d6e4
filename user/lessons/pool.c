/* When all objects have one size, any free slot will do. The code is lib/heap/slab.h. */
#include <cutaway/heaps/pool.h>

struct object {
    char bytes[400];
};

static _Alignas(SLAB_SIZE) char pages[2][SLAB_SIZE];

static int slot_number(const void *slot)
{
    return ((const char *)slot - slab_start(slab_of(slot))) / sizeof(struct object);
}

static void draw_list(const struct slab *slab)
{
    printf("free list:");
    const struct slot *slot = slab->free;
    for (int count = 0; slot && count < slab->capacity; count++, slot = slot->next)
        printf(" %d ->", slot_number(slot));
    printf(" %s; unused from %d\n", slot ? "a circle" : "end", slot_number(slab->untouched));
}

static void draw_bitmap(const struct slab *slab)
{
    printf("bitmap:");
    for (int slot = 0; slot < slab->capacity; slot++)
        printf(" %u", slab->map >> slot & 1);
    printf("\n");
}

static void use_pool(void *page, void *(*get)(struct slab *), void (*give)(struct slab *, void *),
                     void (*draw)(const struct slab *))
{
    struct slab *slab = slab_create(page, sizeof(struct object));
    struct object *objects[6];
    for (unsigned i = 0; i < COUNT(objects); i++)
        objects[i] = get(slab);
    printf("A page holds %u slots of %u bytes, with no headers: slot 0 is at 0x%08x,\n"
           "and slot 1 at 0x%08x.\n",
           slab->capacity, slab->slot_size, ADDRESS(objects[0]), ADDRESS(objects[1]));
    printf("  take %zu slots      ", COUNT(objects));
    draw(slab);

    const int returned[] = {1, 4, 2};
    for (unsigned i = 0; i < COUNT(returned); i++) {
        give(slab, objects[returned[i]]);
        printf("  free slot %d       ", returned[i]);
        draw(slab);
    }
    printf("  take: gets slot %d ", slot_number(get(slab)));
    draw(slab);
}

int main(void)
{
    heading("A pool managed by a free list");
    use_pool(pages[0], slab_list_take, slab_list_give, draw_list);
    printf("The slot that was freed last is used first. Each link of the list is stored in\n"
           "a free slot, so the list needs no extra memory. But a write to a freed object\n"
           "would break the list.\n");

    heading("A pool managed by a bitmap");
    use_pool(pages[1], slab_bitmap_take, slab_bitmap_give, draw_bitmap);
    printf("The free slot with the lowest number is used first. A 1 means that the slot is\n"
           "in use. One bit is enough, because every object takes exactly one slot. Neither\n"
           "kind of pool ever splits or merges blocks.\n");
    return 0;
}
