#include <stddef.h>

struct node {
    int value;
    struct node *next;
};

int main(void)
{
    struct node last = {2, NULL}, first = {1, &last}, *at = &first;
    return at->next->next->value; // here
}
