#include <stdio.h>

int main(void)
{
    FILE *f = fopen("x", "w"); /* BLAME leak */
    fputs("x", f);
}
