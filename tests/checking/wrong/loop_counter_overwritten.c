#include <stdio.h>

int main(void)
{
    int day;
    int rain[7];
    for (day = 0; day <= 7; day++)
        rain[day] = 0; /* BLAME out-of-bounds */
    printf("%d\n", rain[0]);
    return 0;
}
