/* Allocates sizeof(pointer) for a 64-byte struct, fills it, then allocates again. */
#include <stdio.h>
#include <stdlib.h>
struct grid {
    int cells[16];
};
static struct grid *new_grid(void)
{
    struct grid *g = malloc(sizeof g);
    for (int i = 0; i < 16; i++)
        g->cells[i] = -1;
    return g;
}
int main(void)
{
    new_grid();
    new_grid();
    puts("two grids");
    return 0;
}
