#include <string.h>

int main(void)
{
    char word[10];
    for (int i = 0; i < 3; i++)
        word[i] = 'a' + i;
    return strlen(word); /* BLAME unterminated-string */
}
