#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char digits[4];
    sprintf(digits, "%d", atoi("12345")); /* BLAME out-of-bounds */
    puts(digits);
}
