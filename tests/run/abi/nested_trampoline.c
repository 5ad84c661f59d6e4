/* Passes a nested function as a pointer, which runs a trampoline on the stack. */
#include <stdio.h>
static int apply(int (*f)(int))
{
    return f(2);
}
int main(void)
{
    int base = 40;
    int add(int x)
    {
        return x + base;
    }
    printf("%d\n", apply(add));
    return 0;
}
