#include <stdio.h>
#include <stdlib.h>

struct card {
    int rank;
    struct card *below;
};

static struct card *deal(struct card *top, int rank)
{
    struct card *c = malloc(sizeof *c); /* BLAME leak */
    c->rank = rank;
    c->below = top;
    return c;
}

int main(void)
{
    struct card *pile = NULL;
    for (int rank = 1; rank <= 5; rank++)
        pile = deal(pile, rank);
    printf("%d\n", pile->rank);
    free(pile);
    return 0;
}
