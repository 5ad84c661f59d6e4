#include <stdio.h>
#include <unistd.h>

int main(void)
{
    int ends[2];
    char got[16];
    pipe(ends);
    write(ends[1], "hi", 2);
    read(ends[0], got, sizeof got);
    printf("%s!", got); /* BLAME unterminated-string */
}
