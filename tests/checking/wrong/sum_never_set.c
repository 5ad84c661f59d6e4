#include <stdio.h>

int main(void)
{
    int sum;
    for (int i = 0; i < 3; i++)
        sum += i; /* BLAME uninitialised */
    printf("%d\n", sum);
}
