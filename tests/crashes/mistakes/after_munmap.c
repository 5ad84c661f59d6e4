#include <stddef.h>
#include <sys/mman.h>

static void drop(char *page)
{
    munmap(page, 4096); // earlier
}

int main(void)
{
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    drop(page);
    return page[9]; // here
}
