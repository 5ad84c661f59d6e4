#include <stdio.h>

int main(void)
{
    FILE *f = fopen("x", "w");
    fclose(f);
    fclose(f); /* BLAME closed-file */
}
