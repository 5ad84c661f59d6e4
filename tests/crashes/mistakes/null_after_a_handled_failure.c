#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
    if (mmap(NULL, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED)
        return 1;
    char *name = NULL;
    return name[3]; // here
}
