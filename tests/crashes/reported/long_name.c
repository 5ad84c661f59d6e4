/* Reads a 60-letter word into an 8-byte local array, overwriting the return address; stdin: 60 x
 * 'm'. */
#include <stdio.h>
static void read_name(void)
{
    char name[8];
    scanf("%s", name);
}
int main(void)
{
    read_name();
    puts("back in main");
    return 0;
}
