#include <string.h>

static void clear(int size)
{
    char buffer[8];
    memset(buffer, 0, size);
}

int main(void)
{
    clear(40);
}
