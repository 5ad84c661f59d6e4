/* Touches the pages of a reference string, for `cutaway swap --references`. Each argument is the
 * number of a page, counted from 0, and a final "w" makes the access a write. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_SIZE 4096

int main(int argc, char **argv)
{
    /* Locked pages do not count, so only the pages that are mapped afterwards compete for frames.
     */
    if (mlockall(MCL_CURRENT) != 0)
        return 1;
    volatile char(*pages)[PAGE_SIZE] = mmap(NULL, (size_t)argc * PAGE_SIZE, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED || write(open("/proc/swap", O_WRONLY), "reset", 5) != 5)
        return 1;

    for (int i = 1; i < argc; i++) {
        char *rest;
        long page = strtol(argv[i], &rest, 10);
        if (*rest == 'w')
            pages[page][0] = 1;
        else
            (void)pages[page][0];
    }
}
