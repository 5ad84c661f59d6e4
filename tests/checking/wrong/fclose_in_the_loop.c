#include <stdio.h>

int main(void)
{
    FILE *f = fopen("x", "w");
    for (int i = 0; i < 2; i++) {
        fprintf(f, "%d\n", i); /* BLAME closed-file */
        fclose(f);
    }
}
