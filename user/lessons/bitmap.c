/* A heap that keeps a map of equal blocks, two bits each. The allocator is lib/heap/bitmap.c. */
#include <cutaway/heaps/bitmap.h>

#define CACHE_SIZE (32 * KB) /* a typical first-level data cache */

static struct bitmap *const map = &bitmap_state.bitmap;

static void *get(size_t bytes)
{
    char label[32];
    void *block = take(&bitmap_heap, bytes);
    snprintf(label, sizeof label, "malloc(%zu)", bytes);
    draw_marks(label, map->map[0]);
    return block;
}

static void allocate_and_free(void)
{
    heading("Each block is free, the head of an allocation, or part of its body");
    void *first = get(300);
    size_t given = bitmap_heap.usable_size(first);
    get(50);
    get(200);
    bitmap_heap.release(first);
    draw_marks("free(the first)", map->map[0]);
    printf("300 bytes took %zu blocks, which are %zu bytes, so %zu are wasted. No size\n"
           "is stored. free finds the end by reading the map from the head to the last body\n"
           "block.\n",
           given / BITMAP_BLOCK_SIZE, given, given - 300);
    printf("The map covers %zu MB in %u-byte blocks. That is %zu blocks.\n"
           "Their bits fill %td ints.\n",
           bitmap_state.capacity * BITMAP_BLOCK_SIZE / MB, BITMAP_BLOCK_SIZE, bitmap_state.capacity,
           map->backup - map->map);
}

static void damage(void)
{
    heading("A damaged map is restored from its backup");
    map->map[0] = 0;
    draw_marks("map, erased", map->map[0]);
    draw_marks("backup", map->backup[0]);
    get(100);
    printf("malloc saw that the two copies differ. A checksum, which is a number computed\n"
           "from the map, told it which copy was right. Repairs: %zu.\n",
           map->repairs);
}

static void compare_block_sizes(void)
{
    heading("Smaller blocks waste less, but need a larger map");
    unsigned requests[1000];
    for (unsigned i = 0; i < COUNT(requests); i++)
        requests[i] = 1 + pseudo_random(1000);

    printf("  block   mean waste   map of 1 MB   map of 16 MB   in a %u KB CPU cache\n",
           CACHE_SIZE / KB);
    for (unsigned block = 512; block >= 16; block /= 2) {
        unsigned waste = 0, map_bytes = BITMAP_WORDS(MB / block) * sizeof *map->map;
        for (unsigned i = 0; i < COUNT(requests); i++)
            waste += ALIGN_UP(requests[i], block) - requests[i];
        printf("  %5u   %4zu bytes   %5u bytes   %9u KB   %s\n", block, waste / COUNT(requests),
               map_bytes, 16 * map_bytes / KB, 16 * map_bytes <= CACHE_SIZE ? "fits" : "too large");
    }
}

static bool has_free_block(uint32_t word)
{
    return (word & USED_BITS) != USED_BITS;
}

static void search(void)
{
    heading("A second level shortens the search");
    while (bitmap_next_free(map, 0) < 8000)
        take(&bitmap_heap, 1);
    take(&bitmap_heap, 1);

    unsigned flat = 0, upper = 0;
    while (!has_free_block(map->map[flat]))
        flat++;
    while (map->full[upper] == UINT32_MAX)
        upper++;
    printf("The second level is a smaller map, with one bit for each word of the main map.\n"
           "The bit says that all the blocks of that word are in use.\n"
           "With the heap nearly full, the first free block is number %zu. To find it:\n",
           bitmap_next_free(map, 0));
    printf("  the map alone                       %3u words read\n", flat + 1);
    printf("  with the second level               %3u words read, then 1 of the map\n", upper + 1);
}

int main(void)
{
    allocate_and_free();
    damage();
    compare_block_sizes();
    search();
    return 0;
}
