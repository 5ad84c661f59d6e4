#include <stdlib.h>

int main(void)
{
    char *a = malloc(4), *b = a;
    free(a);
    free(b); /* BLAME double-free */
}
