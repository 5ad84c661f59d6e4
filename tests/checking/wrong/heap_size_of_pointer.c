#include <stdlib.h>

struct node {
    int key, value;
    struct node *next;
};

int main(void)
{
    struct node *n = malloc(sizeof n);
    n->key = 1;
    n->value = 2; /* BLAME heap-overflow */
}
