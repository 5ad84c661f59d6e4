#include <stdio.h>

static void divide(int a, int b, int *result)
{
    if (b)
        *result = a / b;
}

int main(void)
{
    int q;
    divide(1, 0, &q);
    printf("%d\n", q); /* BLAME uninitialised */
}
