#include "include/list.h"

#include <stdlib.h>

void insert(struct node **link, int value)
{
    while (*link && (*link)->value < value)
        link = &(*link)->next;
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, *link};
    *link = node;
}
