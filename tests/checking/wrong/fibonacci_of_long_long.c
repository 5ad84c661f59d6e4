int main(void)
{
    long long a = 1, b = 1;
    for (int i = 0; i < 100; i++) {
        long long c = a + b; /* BLAME signed-overflow */
        a = b, b = c;
    }
}
