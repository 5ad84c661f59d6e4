#include <string.h>

static void copy(const char *text)
{
    char small[4];
    strcpy(small, text);
}

int main(void)
{
    copy("AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA");
    return 0;
}
