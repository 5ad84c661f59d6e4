/* mmap makes a new region of pages, with zeros or with a file in them; munmap takes pages away. */
#include <sys/mman.h>

#include <cutaway/faults.h>
#include <cutaway/regions.h>

#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

/* Far from other regions, with which the kernel would merge a new one. */
#define QUIET_PLACE ((char *)0x50000000)

static char *map(void *wish, size_t size, int flags, int fd)
{
    char *start = mmap(wish, size, READ_WRITE, flags, fd, 0);
    require(start != MAP_FAILED, "mmap");
    draw_region(region_at(ADDRESS(start)));
    return start;
}

static void anonymous(void)
{
    heading("An anonymous mapping is whole pages of zeros");
    size_t size = 5000;
    printf("Asking for %zu bytes, near 0x%08x, gives:\n", size, ADDRESS(QUIET_PLACE + 100));
    char *start = map(QUIET_PLACE + 100, size, ANONYMOUS, -1);
    struct region region = region_at(ADDRESS(start));
    printf("The region has %u bytes, and starts where a page starts.\n"
           "Its last byte holds %d.\n",
           region.end - region.start, *(char *)(region.end - 1));
    if (mmap(start + 100, size, READ_WRITE, ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        printf("A request for exactly 0x%08x is refused: %s.\n", ADDRESS(start + 100),
               strerror(errno));
    munmap(start, size);
}

static void of_a_file(void)
{
    heading("A file mapping lets a program use a file as memory");
    char path[] = "/tmp/note-XXXXXX", text[6] = "";
    int fd = mkstemp(path);
    require(fd >= 0 && write(fd, "hello", 5) == 5, path);

    char *start = map(NULL, 5, MAP_SHARED, fd);
    printf("  the memory holds \"%s\"\n", start);
    start[0] = 'j';
    require(pread(fd, text, 5, 0) == 5, "pread");
    printf("  after start[0] = 'j', the file holds \"%s\"\n", text);
    munmap(start, 5);
    close(fd);
    unlink(path);
}

static void protect(char *start, int protection)
{
    require(mprotect(start, 1, protection) == 0, "mprotect");
    draw_region(region_at(ADDRESS(start)));
    char byte = 0;
    ATTEMPT(byte = *start);
    ATTEMPT(*start = byte);
}

static void protections(void)
{
    heading("mprotect sets what is allowed: r means read, and w means write");
    char *start = map(QUIET_PLACE, 1, ANONYMOUS, -1);
    ATTEMPT(*start = 1);
    protect(start, PROT_READ);
    protect(start, PROT_NONE);
    munmap(start, 1);
}

static void split(void)
{
    heading("Unmapping the middle splits a region");
    int page = getpagesize();
    char *start = map(QUIET_PLACE, 5 * page, ANONYMOUS, -1), *middle = start + 2 * page;
    require(munmap(middle, page) == 0, "munmap");
    printf("After munmap of the page at 0x%08x:\n", ADDRESS(middle));
    draw_regions(ADDRESS(start), ADDRESS(start + 5 * page));
    ATTEMPT(middle[-1] = 1);
    ATTEMPT(middle[0] = 1);
    ATTEMPT(middle[page] = 1);
}

int main(void)
{
    anonymous();
    of_a_file();
    protections();
    split();
    return 0;
}
