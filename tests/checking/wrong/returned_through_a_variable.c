#include <stdio.h>

static int *make(void)
{
    int x = 4, *p = &x;
    return p;
}

int main(void)
{
    int *p = make();
    puts("made");
    return *p; /* BLAME dead-frame */
}
