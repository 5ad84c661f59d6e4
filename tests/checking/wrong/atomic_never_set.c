#include <stdatomic.h>
#include <stdlib.h>
int main(void)
{
    atomic_int *count = malloc(sizeof *count);
    atomic_fetch_add(count, 1); /* BLAME uninitialised */
    free(count);
}
