#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *s = malloc(8);
    memcpy(s, "abc", 3);
    return strcmp(s, "abcd"); /* BLAME unterminated-string */
}
