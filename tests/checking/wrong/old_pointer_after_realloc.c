#include <stdlib.h>

int main(void)
{
    int *a = calloc(2, sizeof *a), *first = a;
    a = realloc(a, 12);
    *first = 1; /* BLAME use-after-free */
    return a[0];
}
