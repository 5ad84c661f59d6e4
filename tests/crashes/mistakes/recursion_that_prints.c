#include <stdio.h>

static void count(int n)
{
    char text[20];
    snprintf(text, sizeof text, "%d", n); // here
    count(n + 1);
}

int main(void)
{
    count(0);
}
