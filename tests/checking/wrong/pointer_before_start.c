int main(void)
{
    char s[8] = "abc", *p = s;
    while (*p != ' ') /* BLAME out-of-bounds */
        p--;
    return *p;
}
