#include <stdlib.h>

int main(void)
{
    int *a = calloc(2, sizeof *a);
    a = realloc(a, 4 * sizeof *a);
    return a[0] + a[3]; /* BLAME uninitialised */
}
