#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static void insert(struct node *head, int value)
{
    struct node *node = NULL;
    node->next = head; // here
    node->value = value;
}

int main(void)
{
    insert(malloc(sizeof(struct node)), 7);
}
