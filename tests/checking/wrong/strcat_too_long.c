#include <stdio.h>
#include <string.h>

int main(void)
{
    char path[10] = "/home/";
    strcat(path, "student"); /* BLAME out-of-bounds */
    puts(path);
}
