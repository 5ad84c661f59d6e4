int main(void)
{
    int a[3] = {0}, i;
    a[i] = 1; /* BLAME uninitialised */
    return a[0];
}
