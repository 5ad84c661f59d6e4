#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *s = strdup("gone");
    free(s);
    printf("[%s]\n", s); /* BLAME use-after-free */
}
