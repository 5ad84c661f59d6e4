#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *first = malloc(2000), *second = malloc(2000);
    memset(first, 'x', 2040);
    free(second); // here
}
