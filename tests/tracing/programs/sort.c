#include <stdio.h>

int swaps;

void swap(int *a, int *b)
{
    int kept = *a;
    *a = *b;
    *b = kept;
    swaps++;
}

int partition(int *v, int low, int high)
{
    int next = low;
    for (int i = low; i < high; i++)
        if (v[i] < v[high])
            swap(&v[i], &v[next++]);
    swap(&v[next], &v[high]);
    return next;
}

void sort(int *v, int low, int high)
{
    if (low >= high)
        return;
    int middle = partition(v, low, high);
    sort(v, low, middle - 1);
    sort(v, middle + 1, high);
}

int main(void)
{
    int numbers[] = {31, 8, 54, 2, 77, 19, 5, 42};
    sort(numbers, 0, 7);
    for (int i = 0; i < 8; i++)
        printf("%d ", numbers[i]);
    printf("in %d swaps\n", swaps);
    return 0;
}
