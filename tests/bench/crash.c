/* The usual crash: its report has a source line, values, a backtrace and a frame. */
#include <stddef.h>

struct node {
    int value;
    struct node *next;
};

static void append(struct node *last, struct node *node)
{
    last->next = node; /* NOLINT(clang-analyzer-core.NullDereference) */
}

int main(void)
{
    struct node first = {1, NULL};
    append(first.next, &first);
    return 0;
}
