int main(void)
{
    const char *name = "abc";
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += name[i]; /* BLAME out-of-bounds */
    return sum;
}
