int main(void)
{
    int *p;
    *p = 3; /* BLAME uninitialised */
}
