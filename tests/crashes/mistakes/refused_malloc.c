#include <stdlib.h>

int main(void)
{
    size_t size = 2000000000;
    char *huge = malloc(size);
    huge[3] = 1; // here
}
