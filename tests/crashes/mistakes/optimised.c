#include <stdio.h>

int *volatile nothing;

__attribute__((noinline)) int peek(int *p)
{
    return p[1] + 1; // here
}

int main(void)
{
    printf("%d", peek(nothing));
}
