#include <string.h>

static void clear(int size)
{
    char buffer[16];
    memset(buffer, 'A', size);
}

int main(void)
{
    clear(100000);
}
