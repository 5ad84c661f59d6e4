#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>

struct header {
    int magic, size;
};

int main(void)
{
    int file = open("absent", O_RDONLY);
    struct header *h = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, file, 0); // earlier
    return h->size;                                                       // here
}
