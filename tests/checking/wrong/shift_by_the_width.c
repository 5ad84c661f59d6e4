int main(void)
{
    unsigned n = 32;
    return 1u << n; /* BLAME bad-shift */
}
