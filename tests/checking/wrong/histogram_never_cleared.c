int main(void)
{
    int counts[10];
    counts[3]++; /* BLAME uninitialised */
    return 0;
}
