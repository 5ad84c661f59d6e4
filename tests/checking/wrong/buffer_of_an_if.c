#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const char *name = "none";
    if (atoi("1")) {
        char made[8] = "one";
        name = made;
    }
    puts(name); /* BLAME dead-frame */
}
