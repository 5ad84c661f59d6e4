#include <stdio.h>

static void ask(void)
{
    char name[8];
    scanf("%s", name);
} // here
int main(void)
{
    ask();
}
