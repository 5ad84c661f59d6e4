#include <stdlib.h>

int main(void)
{
    unsigned char *b = calloc(13, 1);
    return b[13]; /* BLAME heap-overflow */
}
