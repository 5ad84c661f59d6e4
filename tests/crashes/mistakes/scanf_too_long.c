#include <stdio.h>

static void ask(void)
{
    char name[8];
    scanf("%s", name);
}

int main(void)
{
    ask();
}
