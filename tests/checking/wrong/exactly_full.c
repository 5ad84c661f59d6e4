#include <stdio.h>

int main(void)
{
    char vowels[5] = "aeiou";
    printf("<%s>\n", vowels); /* BLAME unterminated-string */
}
