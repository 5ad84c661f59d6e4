int main(void)
{
    int a[5];
    for (int i = 0; i <= 5; i++)
        a[i] = i; /* BLAME out-of-bounds */
    return a[0];
}
