#include <stdio.h>

int main(void)
{
    int age;
    sscanf("old", "%d", &age);
    if (age > 17) /* BLAME uninitialised */
        puts("adult");
}
