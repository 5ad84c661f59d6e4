#include <stdio.h>
#include <string.h>

int main(void)
{
    char word[5];
    const char *from = "hello";
    strcpy(word, from); /* BLAME out-of-bounds */
    puts(word);
}
