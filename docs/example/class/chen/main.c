/* Chen never frees the list. */
#include <stdio.h>

#include "include/list.h"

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
    for (; head; head = head->next)
        fprintf(to, "%d\n", head->value);
    fclose(from);
    fclose(to);
    return 0;
}
