int main(void)
{
    unsigned long long mask = 0;
    for (int i = 33; i < 40; i++)
        mask |= 1 << i; /* BLAME bad-shift */
    return !mask;
}
