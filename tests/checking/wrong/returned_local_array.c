#include <stdio.h>

static char *greeting(void)
{
    char text[16] = "hello";
    return text;
}

int main(void)
{
    char *s = greeting();
    puts(s); /* BLAME dead-frame */
}
