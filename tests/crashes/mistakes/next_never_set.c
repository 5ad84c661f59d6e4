#include <stdlib.h>
#include <string.h>

struct node {
    int padding[2];
    struct node *next;
};

int main(void)
{
    free(memset(malloc(sizeof(struct node)), '!', sizeof(struct node)));
    struct node *head = malloc(sizeof *head);
    return head->next->padding[0]; // here
}
