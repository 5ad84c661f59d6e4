/* Why malloc is a library, and not a system call. */
#include <cutaway/heaps/composite.h>
#include <cutaway/heaps/free_list.h>
#include <cutaway/regions.h>

#define REQUESTS 1000
#define SIZE 24

static unsigned mmap_calls;

/* The simplest malloc. It passes fd 0, which works: an anonymous mapping ignores the fd. */
static void *simple_malloc(size_t size)
{
    mmap_calls++;
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, 0, 0);
    return block == MAP_FAILED ? NULL : block;
}

static void draw_cost(const char *method, unsigned calls, unsigned bytes)
{
    printf("  %-24s %12u %13u %8.1f%%\n", method, calls, bytes, 100.0 * REQUESTS * SIZE / bytes);
}

static void compare(void)
{
    printf("%d requests of %d bytes are %d bytes in all.\n", REQUESTS, SIZE, REQUESTS * SIZE);
    printf("                           system calls   bytes taken    in use\n");
    unsigned before = mapped_bytes();
    for (int i = 0; i < REQUESTS; i++)
        require(simple_malloc(SIZE), "mmap");
    draw_cost("one mmap per request", mmap_calls, mapped_bytes() - before);

    before = mapped_bytes();
    for (int i = 0; i < REQUESTS; i++)
        take(&free_list_heap, SIZE);
    draw_cost("pages, then divided", system_account.calls, mapped_bytes() - before);
    printf("The kernel gives nothing smaller than a page. So a real malloc asks for pages,\n"
           "and divides them itself. The second row is the allocator of the next lesson,\n"
           "free-list.\n");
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
    printf("glibc is the GNU C library. After a first small request, it has unused memory\n"
           "at the top of its heap, and takes a large block from there:\n");
    void *first = draw_source(malloc(size), size);
    printf("The top of the heap is too small for a second such block, so glibc calls mmap:\n");
    void *second = draw_source(malloc(size), size);
    free(second);
    printf("When that mapping is freed, glibc raises its threshold above the mapping's\n"
           "size. So a third request for the same size does not get a mapping:\n");
    free(draw_source(malloc(size), size));
    free(first);
}

int main(void)
{
    heading("Asking the kernel for each block, or for many blocks at once");
    compare();

    heading("A large request gets its own system call: the 128 KB threshold");
    printf("A request at or above a certain size, the threshold, gets its own mapping.\n"
           "Cutaway's composite heap follows this rule exactly:\n");
    draw_source(take(&composite_heap, 128 * KB - 1), 128 * KB - 1);
    draw_source(take(&composite_heap, 128 * KB), 128 * KB);

    heading("glibc's threshold is less simple");
    ask_glibc(128 * KB);
    return 0;
}
