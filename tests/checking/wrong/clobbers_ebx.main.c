#include <stdio.h>
int entry(int);

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += entry(i);
    printf("%d\n", sum);
}
