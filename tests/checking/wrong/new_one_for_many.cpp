int main()
{
    int *a = new int(10);
    a[1] = 2; /* BLAME heap-overflow */
}
