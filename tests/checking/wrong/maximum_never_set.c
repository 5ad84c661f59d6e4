int main(void)
{
    int a[] = {1, 5}, best;
    for (int i = 0; i < 2; i++)
        if (a[i] > best) /* BLAME uninitialised */
            best = a[i];
    return best;
}
