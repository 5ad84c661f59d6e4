#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

int main(void)
{
    int file = open("new", O_RDWR | O_CREAT, 0600);
    char *bytes = mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, file, 0);
    strcpy(bytes, "hello"); // here
}
