static int &larger(int a, int b)
{
    int best = a > b ? a : b;
    return best;
}

int main()
{
    int &r = larger(1, 2);
    return r + 1; /* BLAME dead-frame */
}
