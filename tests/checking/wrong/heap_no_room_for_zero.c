#include <stdlib.h>
#include <string.h>

int main(void)
{
    const char *s = "word";
    char *copy = malloc(strlen(s));
    strcpy(copy, s); /* BLAME heap-overflow */
}
