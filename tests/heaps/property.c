/* property HEAP SEED: random calls on one heap, checked after each against a model of what the
 * program holds. Meanwhile the kernel refuses memory now and then, and other code moves the break.
 * Link with --wrap for sbrk, mmap and mremap. */
#include <sys/mman.h>

#include "invariants.h"
#include "lib/heap/bitmap.h"
#include "lib/heap/composite.h"
#include "lib/heap/page.h"

#define STEPS 6000
#define SLOTS 700
#define FOREIGN_LIMIT 8

struct held {
    unsigned char *start;
    size_t size;
    unsigned char fill;
};

static const struct heap *heap;
static struct held held[SLOTS + FOREIGN_LIMIT]; /* the last few are taken with sbrk */
static size_t live, foreign, refusals;
static bool refusing;
static uint64_t random_state;

static size_t random_below(size_t limit)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (random_state >> 33) % limit;
}

static bool refuses(void)
{
    refusals += refusing;
    return refusing;
}

void *__real_sbrk(intptr_t);
void *__real_mmap(void *, size_t, int, int, int, off_t);
void *__real_mremap(void *, size_t, size_t, int, ...);

void *__wrap_sbrk(intptr_t bytes)
{
    return bytes > 0 && refuses() ? (void *)-1 : __real_sbrk(bytes);
}

void *__wrap_mmap(void *start, size_t bytes, int protection, int flags, int file, off_t offset)
{
    return !start && refuses() ? MAP_FAILED
                               : __real_mmap(start, bytes, protection, flags, file, offset);
}

void *__wrap_mremap(void *start, size_t old_bytes, size_t new_bytes, int flags, ...)
{
    return refuses() ? MAP_FAILED : __real_mremap(start, old_bytes, new_bytes, flags);
}

static size_t random_size(void)
{
    static const size_t limits[] = {48, 48, 48, 140, 140, 140, 600, 3000, 9000, 40000};
    if (random_below(100) == 0)
        return COMPOSITE_MAP_FROM - 20 + random_below(random_below(2) ? 40 : 200000);
    return random_below(limits[random_below(10)]);
}

static void check_contents(const struct held *block, size_t size)
{
    CHECK(!size || (block->start[0] == block->fill &&
                    memcmp(block->start, block->start + 1, size - 1) == 0));
}

/* Enters a block in the model, and fills all of it that the program may use. */
static void hold(struct held *block, unsigned char *start, size_t size)
{
    block->start = NULL;
    for (struct held *other = held; other < held + SLOTS + foreign; other++) {
        bool apart = start + size <= other->start || other->start + other->size <= start;
        CHECK(!other->start || (apart && start != other->start));
    }
    *block = (struct held){start, size, random_below(256)};
    memset(start, block->fill, size);
}

static void accept(struct held *block, void *start, size_t size, size_t alignment)
{
    CHECK((uintptr_t)start % alignment == 0 && heap->usable_size(start) >= size);
    hold(block, start, heap->usable_size(start));
}

static void allocate(struct held *block)
{
    size_t size = random_size(), before = refusals;
    size_t alignment = HEAP_ALIGNMENT << (random_below(12) ? 0 : random_below(11));
    void *start = heap->allocate(size, alignment);
    CHECK(start || refusals > before);
    if (start) {
        accept(block, start, size, alignment);
        live++;
    }
}

static void reallocate(struct held *block)
{
    size_t size = 1 + (random_below(2) ? random_size() : block->size + random_below(300));
    size_t before = refusals;
    unsigned char *start = heap_reallocate(heap, block->start, size);
    CHECK(start || refusals > before);
    if (!start) {
        check_contents(block, block->size);
        return;
    }
    block->start = start;
    check_contents(block, size < block->size ? size : block->size);
    accept(block, start, size, HEAP_ALIGNMENT);
}

static void release(struct held *block)
{
    check_contents(block, block->size);
    heap->release(block->start);
    block->start = NULL;
    live--;
}

static void step(size_t number)
{
    bool filling = number / 1500 % 2 == 0; /* tides, so that the heap both grows and drains */
    struct held *block = &held[random_below(SLOTS)];
    refusing = random_below(25) == 0;
    if (!block->start) {
        if (filling || random_below(8) == 0)
            allocate(block);
    } else if (random_below(filling ? 2 : 8) == 0) {
        reallocate(block);
    } else {
        release(block);
    }
    refusing = false;
}

static void check_heap(void)
{
    size_t counted = check_invariants(heap);
    CHECK(counted >= live && counted <= live + (heap == &bitmap_heap ? foreign : 0));
}

static void disturb(unsigned seed)
{
    if (seed % 2 && foreign < FOREIGN_LIMIT && random_below(400) == 0) {
        size_t size = 1 + random_below(5000);
        hold(&held[SLOTS + foreign++], __real_sbrk(size), size);
    }
    if (seed % 3 == 0 && page_state.tables)
        page_state.live_limit = SLOTS / 4;

    struct bitmap *bitmap = &bitmap_state.bitmap;
    if (bitmap->count && random_below(100) == 0) {
        size_t index = random_below(bitmap->count), repairs = bitmap->repairs;
        enum bitmap_mark mark = bitmap_get(bitmap, index);
        uint32_t *copy = random_below(2) ? bitmap->map : bitmap->backup;
        copy[index / BITMAP_PER_WORD] ^= 1 + random_below(UINT32_MAX >> 1);
        CHECK(bitmap_get(bitmap, index) == mark && bitmap->repairs == repairs + 1);
    }
}

int main(int count, char **words)
{
    const struct heap *heaps[] = {&free_list_heap, &bitmap_heap, &pool_heap, &composite_heap,
                                  &page_heap};
    CHECK(count == 3);
    for (size_t index = 0; index < sizeof heaps / sizeof heaps[0]; index++) {
        if (strcmp(heaps[index]->name, words[1]) == 0)
            heap = heaps[index];
    }
    CHECK(heap);
    unsigned seed = random_state = strtoul(words[2], NULL, 10);

    for (size_t number = 0; number < STEPS; number++) {
        step(number);
        disturb(seed);
        check_heap();
    }
    for (struct held *block = held; block < held + SLOTS + foreign; block++) {
        if (block >= held + SLOTS)
            check_contents(block, block->size);
        else if (block->start)
            release(block);
        check_heap();
    }
    CHECK(refusals > 0);
    return 0;
}
