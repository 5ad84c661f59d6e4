#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text = strdup("  padded");
    while (*text == ' ')
        text++;
    free(text); // here
}
