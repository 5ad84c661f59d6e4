#include <stdlib.h>

int main(void)
{
    int n = atoi("3"), a[n];
    return a[1] * 2; /* BLAME uninitialised */
}
