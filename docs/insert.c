/* The README's crash: a node that was never allocated. */
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static struct node *insert(struct node *head, int value)
{
    struct node *node = NULL; /* This is the mistake. */
    node->next = head;
    node->value = value;
    return node;
}

int main(void)
{
    struct node last = {9, NULL};
    return insert(&last, 7)->value;
}
