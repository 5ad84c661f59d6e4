#include <stddef.h>

int main(void)
{
    int *table = NULL, i = 100000;
    table[i] = 1; // here
}
