#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *s = strdup(" x");
    s++;
    free(s); /* BLAME invalid-free */
}
