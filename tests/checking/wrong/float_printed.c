#include <stdio.h>

int main(void)
{
    float mean;
    printf("%f\n", mean); /* BLAME uninitialised */
}
