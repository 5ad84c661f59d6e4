#include <string.h>

int main(void)
{
    int a[8], b[8];
    a[0] = 1;
    memcpy(b, a, sizeof a);
    return b[0] + b[5]; /* BLAME uninitialised */
}
