int main(void)
{
    int low = 2000000000, high = 2100000000;
    return (low + high) / 2; /* BLAME signed-overflow */
}
