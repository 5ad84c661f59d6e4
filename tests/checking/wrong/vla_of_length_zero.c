int main(void)
{
    int n = 0;
    int a[n]; /* BLAME out-of-bounds */
    n = 5;
    return !a;
}
