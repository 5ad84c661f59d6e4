#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pet {
    char kind;
    int age;
    const char *name;
};

int *kept;

void remember(int n)
{
    int local = n;
    kept = &local;
}

int main(void)
{
    char *copy = strdup("Rex");
    struct pet *pet = malloc(sizeof *pet);
    *pet = (struct pet){'d', 3, "Fido"};
    struct pet *alias = pet;
    remember(42);
    free(pet);
    pet = NULL;
    printf("%s %p\n", copy, (void *)alias);
    return pet->age;
}
