int counts[26];

int main(void)
{
    const char *text = "ab{";
    while (*text)
        counts[*text++ - 'a']++; /* BLAME out-of-bounds */
}
