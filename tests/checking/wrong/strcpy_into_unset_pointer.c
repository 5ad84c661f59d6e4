#include <string.h>

int main(void)
{
    char *name;
    const char *from = "x";
    strcpy(name, from); /* BLAME uninitialised */
}
