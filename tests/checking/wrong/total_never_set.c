#include <stdio.h>

static int triangle(int top)
{
    int total;
    for (int step = 1; step <= top; step++)
        total += step; /* BLAME uninitialised */
    return total;
}

int main(void)
{
    puts("triangle numbers");
    for (int n = 3; n < 6; n++)
        printf("%d\n", triangle(n));
    return 0;
}
