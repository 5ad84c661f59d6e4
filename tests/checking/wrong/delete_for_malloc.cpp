#include <stdlib.h>

int main()
{
    char *a = (char *)malloc(4);
    delete[] a; /* BLAME mismatched-free */
}
