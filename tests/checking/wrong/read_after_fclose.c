#include <stdio.h>

int main(void)
{
    FILE *f = fopen("x", "w+");
    fclose(f);
    return fgetc(f); /* BLAME closed-file */
}
