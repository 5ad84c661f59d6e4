#include <stdlib.h>

int main(void)
{
    int *a = malloc(10);
    for (int i = 0; i < 10; i++)
        a[i] = i; /* BLAME heap-overflow */
}
