#include <stdlib.h>
#include <string.h>

static int last(const int *a, int n)
{
    return a[n]; /* BLAME out-of-bounds */
}

int main(void)
{
    int n = atoi("3"), a[n];
    memset(a, 0, sizeof a);
    return last(a, n);
}
