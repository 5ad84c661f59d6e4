#include <stdlib.h>

int main(void)
{
    char *block = malloc(5000), *neighbour = malloc(10);
    free(block);
    free(block); // here
    return !neighbour;
}
