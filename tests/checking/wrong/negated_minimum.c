int main(void)
{
    int n = -2147483647 - 1;
    return -n; /* BLAME signed-overflow */
}
