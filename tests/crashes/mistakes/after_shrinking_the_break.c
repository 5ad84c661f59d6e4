#include <unistd.h>

int main(void)
{
    char *start = sbrk(16384);
    sbrk(-16384);    // earlier
    start[9000] = 1; // here
}
