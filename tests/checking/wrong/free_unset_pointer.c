#include <stdlib.h>

int main(void)
{
    char *buffer;
    free(buffer); /* BLAME uninitialised */
}
