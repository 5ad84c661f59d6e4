#include <string.h>

struct person {
    char name[4];
    int *age;
};

int main(int argc, char **argv)
{
    struct person p = {.age = &argc};
    strcpy(p.name, argv[0] + 2);
    return *p.age; // here
}
