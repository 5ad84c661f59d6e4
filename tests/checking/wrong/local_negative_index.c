#include <stdio.h>

int main(void)
{
    int a[4] = {1, 2, 3, 4}, best = -1;
    printf("%d\n", a[best]); /* BLAME out-of-bounds */
}
