#include <stdlib.h>

int main(void)
{
    int numbers[] = {2, 1};
    int (*compare)(const void *, const void *) = NULL;
    qsort(numbers, 2, sizeof *numbers, compare); // here
}
