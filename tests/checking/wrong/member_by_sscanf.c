#include <stdio.h>
#include <stdlib.h>

struct city {
    char name[4];
    long people;
    char rest[20];
};

int main(void)
{
    struct city *c = calloc(1, sizeof *c);
    sscanf("Almaty 2", "%s %ld", c->name, &c->people); /* BLAME out-of-bounds */
}
