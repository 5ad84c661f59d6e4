#include <stdio.h>

int main(void)
{
    char name[40];
    printf("What is your name? ");
    if (scanf("%39s", name) == 1)
        printf("Hello, %s. Your name is on the stack, at %p.\n", name, (void *)name);
    return 0;
}
