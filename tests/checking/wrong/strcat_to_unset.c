#include <stdio.h>
#include <string.h>

int main(void)
{
    char line[20];
    const char *word = "a";
    strcat(line, word); /* BLAME uninitialised */
    puts(line);
}
