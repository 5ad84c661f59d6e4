#include <stdio.h>

int main(void)
{
    int a[3];
    a[0] = 1;
    fwrite(a, sizeof *a, 3, stdout); /* BLAME uninitialised */
}
