int large[1000000];

int down(int n, int *total)
{
    *total += n;
    return down(n + 1, total) + large[n];
}

int main(void)
{
    int total = 0;
    return down(0, &total);
}
