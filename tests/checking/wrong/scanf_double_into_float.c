#include <stdio.h>

int main(void)
{
    float x;
    sscanf("1.5", "%lf", &x); /* BLAME out-of-bounds */
    return x > 0;
}
