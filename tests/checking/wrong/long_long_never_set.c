int main(void)
{
    long long product;
    product *= 3; /* BLAME uninitialised */
    return product > 0;
}
