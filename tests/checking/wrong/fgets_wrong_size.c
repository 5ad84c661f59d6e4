#include <stdio.h>

int main(void)
{
    FILE *f = tmpfile();
    char line[8];
    fputs("a line that is long\n", f);
    rewind(f);
    fgets(line, 80, f); /* BLAME out-of-bounds */
}
