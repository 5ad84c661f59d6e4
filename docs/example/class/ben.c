/* Ben expects at least one number. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static void insert(struct node **link, int value)
{
    while (*link && (*link)->value < value)
        link = &(*link)->next;
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, *link};
    *link = node;
}

int main(int argc, char **argv)
{
    FILE *from = argc > 2 ? fopen(argv[1], "r") : stdin;
    if (!from)
        return 1;
    FILE *to = argc > 2 ? fopen(argv[2], "w") : stdout;
    if (!to)
        return 1;

    struct node *head = NULL;
    for (int value; fscanf(from, "%d", &value) == 1;)
        insert(&head, value);
    do {
        struct node *next = head->next;
        fprintf(to, "%d\n", head->value);
        free(head);
        head = next;
    } while (head);
    fclose(from);
    fclose(to);
    return 0;
}
