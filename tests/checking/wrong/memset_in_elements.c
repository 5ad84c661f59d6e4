#include <string.h>

int main(void)
{
    short a[10];
    memset(a, 0, 10 * sizeof(int)); /* BLAME out-of-bounds */
    return a[0];
}
