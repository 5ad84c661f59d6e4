#include <stddef.h>

struct point {
    int x, y;
};

static int area(struct point *a, struct point *b)
{
    return a->x * b->y; // here
}

int main(void)
{
    return area(&(struct point){1, 2}, NULL);
}
