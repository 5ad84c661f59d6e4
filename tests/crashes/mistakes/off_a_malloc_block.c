#include <stdlib.h>

int main(void)
{
    int *numbers = malloc(10 * sizeof *numbers);
    for (int i = 0; i >= 0; i++)
        numbers[i] = i; // here
}
