#include <string.h>

int main(void)
{
    char *text = NULL;
    char *rest = strchr(text, ','); // here
    return *rest;
}
