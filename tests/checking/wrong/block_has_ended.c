#include <stdio.h>

int main(void)
{
    int *p;
    {
        int inner = 2;
        p = &inner;
    }
    printf("%d\n", *p); /* BLAME dead-frame */
}
