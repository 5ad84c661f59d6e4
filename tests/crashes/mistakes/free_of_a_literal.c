#include <stdlib.h>

int main(void)
{
    char *name = "a literal that is long enough";
    free(name); // here
}
