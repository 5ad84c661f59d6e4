static void sort(int *a, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n - i; j++)
            if (a[j] > a[j + 1]) { /* BLAME out-of-bounds */
                int t = a[j];
                a[j] = a[j + 1];
                a[j + 1] = t;
            }
}

int main(void)
{
    int a[] = {3, 1, 2};
    sort(a, 3);
}
