#include <stdio.h>

int main(void)
{
    char text[20];
    snprintf(text, sizeof text, "%d", 1); // here
    return main();
}
