#include <stdlib.h>

int main(void)
{
    int n = atoi("4"), a[n];
    for (int i = 1; i <= n; i++)
        a[i] = i; /* BLAME out-of-bounds */
    return a[1];
}
