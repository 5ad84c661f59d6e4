#include <stdio.h>
#include <string.h>

int main(void)
{
    char from[4] = "abc", to[32];
    memcpy(to, from, sizeof to); /* BLAME out-of-bounds */
    puts(to);
}
