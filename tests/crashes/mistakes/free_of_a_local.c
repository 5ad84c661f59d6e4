#include <stdlib.h>

int main(void)
{
    char buffer[64] = "", *text = buffer;
    free(text); // here
}
