/* Fills and sorts one array without end, so that a trace has as much to draw at every step. */
#include <stdlib.h>

#define COUNT 12

static void sink(int *items, int index)
{
    int item = items[index];
    for (; index > 0 && items[index - 1] > item; index--)
        items[index] = items[index - 1];
    items[index] = item;
}

int main(void)
{
    int items[COUNT];
    for (int index = 0;; index = (index + 1) % COUNT) {
        items[index] = rand() % 100;
        sink(items, index);
    }
}
