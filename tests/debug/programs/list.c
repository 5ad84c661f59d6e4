#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int untouched[4096];

static void push(struct node **list, int value)
{
    struct node *node = malloc(sizeof *node);
    node->value = value;
    node->next = *list;
    *list = node;
}

static int total(const struct node *list)
{
    int sum = 0;
    for (; list; list = list->next)
        sum += list->value;
    return sum;
}

int main(void)
{
    struct node *list = NULL;
    push(&list, 3);
    push(&list, 4);
    untouched[2000] = total(list);
    printf("total %d\n", untouched[2000]);
    return 0;
}
