#include <stdio.h>

static int total(const int *scores, int count)
{
    int sum = 0;
    for (int i = 0; i <= count; i++) /* The mistake: <= should be < */
        sum += scores[i];
    return sum;
}

int main(void)
{
    int scores[] = {70, 85, 90};
    printf("%d\n", total(scores, 3));
}
