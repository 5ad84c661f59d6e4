/* exit calls back into the program. */
#include <stdio.h>
#include <stdlib.h>

static void say_goodbye(void)
{
    char word[8] = "goodbye";
    for (char *letter = word; *letter; letter++)
        putchar(*letter);
}

int main(void)
{
    atexit(say_goodbye);
    exit(0);
}
