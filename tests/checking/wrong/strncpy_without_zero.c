#include <stdio.h>
#include <string.h>

int main(void)
{
    char code[4];
    const char *from = "ABCDEF";
    strncpy(code, from, sizeof code);
    puts(code); /* BLAME unterminated-string */
}
