#include <stdlib.h>

int main(void)
{
    double *a = malloc(4 * sizeof *a);
    return a[2] > 0; /* BLAME uninitialised */
}
