/* Sums a 1 MB .bss array and one .data word; also built as -static-pie and dynamic to test the
 * loader. */
#include <stdio.h>
static int seed = 5;
static char blank[1 << 20];
int main(void)
{
    int sum = seed;
    for (unsigned i = 0; i < sizeof blank; i++)
        sum += blank[i];
    printf("%d\n", sum);
    return 0;
}
