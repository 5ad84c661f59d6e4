int main(void)
{
    int a[4], sum = 0;
    for (int i = 0; i < 3; i++)
        a[i] = i;
    for (int i = 0; i < 4; i++)
        sum += a[i]; /* BLAME uninitialised */
    return sum;
}
