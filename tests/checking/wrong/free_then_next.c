#include <stdlib.h>

struct node {
    struct node *next;
};

int main(void)
{
    struct node *n = calloc(1, sizeof *n);
    for (; n; n = n->next) /* BLAME use-after-free */
        free(n);
}
