/* Real allocators use several methods at once. Here all of them meet one workload. */
#include <sys/wait.h>

#include <cutaway/heaps/bitmap.h>
#include <cutaway/heaps/free_list.h>
#include <cutaway/heaps/page.h>
#include <cutaway/heaps/pool.h>
#include <cutaway/regions.h>

static void *glibc_allocate(size_t size, size_t alignment)
{
    (void)alignment;
    return malloc(size);
}

static const struct heap glibc_heap = {"glibc", glibc_allocate, free, NULL, NULL};

static void *blocks[3000];
static size_t sizes[COUNT(blocks)];

/* Mostly small requests, some of medium size, and a few large ones. */
static void fill(const struct heap *heap, unsigned i)
{
    sizes[i] = i % 1000 == 0 ? 150 * KB
               : i % 10 == 0 ? 200 + pseudo_random(4000)
                             : 8 + pseudo_random(120);
    blocks[i] = take(heap, sizes[i]);
}

/* Takes every block; frees a random half, and takes new ones; and then frees all. */
static void run_workload(const struct heap *heap)
{
    unsigned before = mapped_bytes(), live = 0;
    for (unsigned i = 0; i < COUNT(blocks); i++)
        fill(heap, i);
    for (unsigned i = 0; i < COUNT(blocks); i++) {
        if (pseudo_random(2)) {
            heap->release(blocks[i]);
            blocks[i] = NULL;
        }
    }
    for (unsigned i = 0; i < COUNT(blocks); i++) {
        if (!blocks[i])
            fill(heap, i);
        live += sizes[i];
    }
    unsigned held = mapped_bytes() - before;
    for (unsigned i = 0; i < COUNT(blocks); i++)
        heap->release(blocks[i]);
    printf("  %-10s %6u KB %6u KB %6.0f%% %10u KB\n", heap->name, live / KB, held / KB,
           100.0 * live / held, (mapped_bytes() - before) / KB);
}

/* Each heap starts empty, in a process of its own. */
static void compare(const struct heap *heap)
{
    int status;
    if (fork() == 0) {
        run_workload(heap);
        _exit(0);
    }
    require(wait(&status) > 0 && status == 0, heap->name);
}

static void route(size_t size, int count)
{
    void *block = NULL;
    for (int i = 0; i < count; i++)
        block = take(&composite_heap, size);
    printf("  request %-3d for %6zu bytes   0x%08x   %s\n", count, size, ADDRESS(block),
           composite_is_slot(block) ? "a slot in a pool"
           : block < sbrk(0)        ? "a block from a free list"
                                    : "a mapping of its own");
}

int main(void)
{
    heading("Six heaps get the same requests");
    printf("  heap       asked for      held  in use  held after freeing all\n");
    const struct heap *heaps[] = {&free_list_heap, &bitmap_heap, &pool_heap,
                                  &composite_heap, &page_heap,   &glibc_heap};
    for (unsigned i = 0; i < COUNT(heaps); i++)
        compare(heaps[i]);
    printf("\"held\" is the memory that the heap has got from the kernel. The bitmap rounds\n"
           "each request up to whole blocks, and the pool heap to a slot or to whole pages.\n"
           "The page heap gives each block its own pages, to catch bugs. The command\n"
           "cutaway lab also measures speed, and has other lists of requests.\n");

    heading("The composite heap picks a method by size");
    route(32, 1);
    route(48, 100);
    route(5000, 1);
    route(200 * KB, 1);
    printf("A small size gets a pool only after there have been many requests for it.\n");
    return 0;
}
