int main(void)
{
    int f = 1;
    for (int i = 1; i < 20; i++)
        f *= i; /* BLAME signed-overflow */
    return f;
}
