#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *s = calloc(8, 1);
    s[strlen(s) - 1] = 0; /* BLAME heap-overflow */
}
