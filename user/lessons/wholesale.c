/* Why malloc is a library, and not a system call. */
#include <cutaway/heaps/composite.h>
#include <cutaway/heaps/free_list.h>
#include <cutaway/regions.h>

#define REQUESTS 1000
#define SIZE 24

static unsigned mmap_calls;

/* The textbook's. It passes fd 0, which works: an anonymous mapping ignores the fd. */
static void *simple_malloc(size_t size)
{
    mmap_calls++;
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, 0, 0);
    return block == MAP_FAILED ? NULL : block;
}

static void draw_bill(const char *shop, unsigned calls, unsigned bytes)
{
    printf("  %-24s %12u %13u %8.1f%%\n", shop, calls, bytes, 100.0 * REQUESTS * SIZE / bytes);
}

static void compare(void)
{
    printf("%d requests of %d bytes are %d bytes in all.\n", REQUESTS, SIZE, REQUESTS * SIZE);
    printf("                           system calls   bytes taken    in use\n");
    unsigned before = mapped_bytes();
    for (int i = 0; i < REQUESTS; i++)
        require(simple_malloc(SIZE), "mmap");
    draw_bill("one mmap per request", mmap_calls, mapped_bytes() - before);

    before = mapped_bytes();
    for (int i = 0; i < REQUESTS; i++)
        take(&free_list_heap, SIZE);
    draw_bill("wholesale, then retail", system_account.calls, mapped_bytes() - before);
    printf("The kernel sells nothing smaller than a page. So a real malloc buys pages, and\n"
           "cuts them up itself. The second line is the heap of the next lesson, free-list.\n");
}

static void *draw_source(void *block, size_t size)
{
    require(block, "malloc");
    printf("  %6zu bytes at 0x%08x, %s\n", size, ADDRESS(block),
           block < sbrk(0) ? "below the break" : "in a mapping of their own");
    return block;
}

static void ask_glibc(size_t size)
{
    free(malloc(1));
    printf("After its first small request, glibc has room to spare at the heap's top:\n");
    void *first = draw_source(malloc(size), size);
    printf("The same again. Only now, when the top cannot serve, does it map:\n");
    void *second = draw_source(malloc(size), size);
    free(second);
    printf("Freeing that mapping raises the threshold past its size. The same once more:\n");
    free(draw_source(malloc(size), size));
    free(first);
}

int main(void)
{
    heading("Asking the kernel each time, or once in a while");
    compare();

    heading("Large requests are worth a system call: the 128 KB threshold");
    printf("Cutaway's composite heap follows the textbook's rule exactly:\n");
    draw_source(take(&composite_heap, 128 * KB - 1), 128 * KB - 1);
    draw_source(take(&composite_heap, 128 * KB), 128 * KB);

    heading("glibc's threshold is less simple");
    ask_glibc(128 * KB);
    return 0;
}
