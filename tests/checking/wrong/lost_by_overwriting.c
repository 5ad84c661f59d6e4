#include <stdlib.h>

int main(void)
{
    char *s = malloc(10); /* BLAME leak */
    s = malloc(20);
    free(s);
}
