#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *push(struct node *list, int value)
{
    struct node *new = malloc(sizeof *new);
    new->value = value;
    new->next = list;
    return new;
}

void drop_second(struct node *list)
{
    struct node *second = list->next;
    list->next = second->next;
    free(second);
}

int main(void)
{
    struct node *head = NULL;
    for (int i = 1; i <= 4; i++)
        head = push(head, 10 * i);
    drop_second(head);
    for (struct node *p = head; p; p = p->next)
        printf("%d at %p\n", p->value, (void *)p);
    return 0;
}
