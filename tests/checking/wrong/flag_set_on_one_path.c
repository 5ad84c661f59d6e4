#include <stdio.h>

static int has_zero(const int *a, int n)
{
    int found;
    for (int i = 0; i < n; i++)
        if (!a[i])
            found = 1;
    return found;
}

int main(void)
{
    int a[] = {1, 2};
    if (has_zero(a, 2)) /* BLAME uninitialised */
        puts("yes");
}
