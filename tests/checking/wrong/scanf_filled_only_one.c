#include <stdio.h>

int main(void)
{
    int a, b;
    sscanf("1 x", "%d %d", &a, &b);
    printf("%d\n", a + b); /* BLAME uninitialised */
}
