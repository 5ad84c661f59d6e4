static int twice(int n)
{
    return 2 * n; /* BLAME uninitialised */
}

int main(void)
{
    int n;
    return twice(n);
}
