#include <stdio.h>

static void show_octal(unsigned n)
{
    char backwards[16], text[16];
    int used = 0;
    do
        backwards[used++] = '0' + n % 8;
    while (n /= 8);
    for (int k = 0; k < used; k++)
        text[k] = backwards[used - 1 - k];
    printf("octal %s\n", text); /* BLAME unterminated-string */
}

int main(void)
{
    show_octal(2000000);
    show_octal(9);
    return 0;
}
