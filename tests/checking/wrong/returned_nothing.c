#include <stdio.h>

static int sign(int x)
{
    if (x > 0)
        return 1;
    if (x < 0)
        return -1;
}

int main(void)
{
    printf("%d\n", sign(0)); /* BLAME uninitialised */
}
