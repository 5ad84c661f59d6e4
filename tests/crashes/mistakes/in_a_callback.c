#include <stdlib.h>
#include <string.h>

static int by_name(const void *a, const void *b)
{
    const char *left = *(char **)a, *right = *(char **)b;
    return strcmp(left, right); // here
}

int main(void)
{
    char *names[] = {"b", NULL, "a"};
    qsort(names, 3, sizeof *names, by_name);
}
