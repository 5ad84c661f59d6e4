#include <stdlib.h>

int main(void)
{
    char *big = malloc(1 << 20);
    free(big);    // earlier
    big[100] = 1; // here
}
