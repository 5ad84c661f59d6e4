#include <stdlib.h>

int main()
{
    int *a = new int;
    free(a); /* BLAME mismatched-free */
}
