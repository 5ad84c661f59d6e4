#include <stdio.h>

int main(void)
{
    char almost_all[8 * 1024 * 1024 - 1200];
    snprintf(almost_all, 9, "%f", 1.5); // here
}
