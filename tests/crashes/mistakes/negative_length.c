#include <stdlib.h>
#include <string.h>

int main(void)
{
    size_t length = 0;
    memcpy(malloc(10), "abc", length - 1); // here
}
