int main()
{
    int *a = new int[4];
    delete a; /* BLAME mismatched-free */
}
