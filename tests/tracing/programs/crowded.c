#include <stdlib.h>
#include <string.h>

struct node {
    struct node *next;
};

static void late(struct node *list)
{
    char *huge = malloc(1 << 20);
    int *number = malloc(sizeof *number);
    free(number);
    char *reused = strdup("new");
    free(huge);
    exit(!list || !reused);
}

int main(void)
{
    struct node *list = NULL;
    for (int i = 0; i < 20000; i++) {
        struct node *node = malloc(sizeof *node);
        node->next = list;
        list = node;
    }
    late(list);
}
