#include <stdio.h>

int main(void)
{
    for (int i; i < 3; i++) /* BLAME uninitialised */
        puts("x");
}
