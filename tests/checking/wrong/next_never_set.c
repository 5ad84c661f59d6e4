#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void)
{
    struct node *n = malloc(sizeof *n);
    n->value = 1;
    while (n->next) /* BLAME uninitialised */
        n = n->next;
}
