static int find(int n)
{
    if (!n)
        return 7;
    find(n - 1);
}

int main(void)
{
    int found = find(2);
    return found + 1; /* BLAME uninitialised */
}
