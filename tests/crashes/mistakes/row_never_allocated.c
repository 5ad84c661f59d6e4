#include <stdlib.h>

int main(void)
{
    int **rows = calloc(3, sizeof *rows), i = 1, j = 2;
    rows[i][j] = 5; // here
}
