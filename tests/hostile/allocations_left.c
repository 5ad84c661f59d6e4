/* Ends the "exec" case of failing_allocations.c, by saying whether the failure is yet to come. */
#include <stdlib.h>
#include <unistd.h>

#define CONTROL 3
#define ALL_DONE 77

int main(void)
{
    char text[16] = "";
    return pread(CONTROL, text, sizeof text - 1, 0) > 0 && atoi(text) > 0 ? ALL_DONE : 0;
}
