#include <stdio.h>

int main(void)
{
    double total;
    total = total + 1.5; /* BLAME uninitialised */
    printf("%f\n", total);
}
