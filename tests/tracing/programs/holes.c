#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *block[8];
    for (int i = 0; i < 8; i++) {
        block[i] = calloc(4 + i % 3 * 2, sizeof(int));
        block[i][0] = i;
    }
    for (int i = 0; i < 8; i += 2) {
        free(block[i]);
        block[i] = NULL;
    }
    double *large = malloc(12 * sizeof *large);
    printf("%p fits in no hole\n", (void *)large);
    free(large);
    return 0;
}
