#include <stdlib.h>

int main(void)
{
    int a[3], *p = a;
    free(p); /* BLAME invalid-free */
}
