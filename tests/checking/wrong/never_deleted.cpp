int main()
{
    auto *v = new int[5]; /* BLAME leak */
    v[0] = 1;
}
