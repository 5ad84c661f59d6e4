#include <stdio.h>

static void work(int n)
{
    double samples[n];
    samples[0] = 1; // here
    printf("%f", samples[0]);
}

int main(void)
{
    work(5000000);
}
