#include <stdlib.h>

int main(void)
{
    int **m = malloc(3 * sizeof *m);
    for (int i = 0; i < 3; i++)
        m[i] = calloc(3, sizeof **m); /* BLAME leak */
    free(m);
}
