/* A nested function reaches its parent's variables through an access link. */
static double half(char letter, double x)
{
    return letter == 'h' ? x / 2 : x;
}

int main(void)
{
    int total = 0;
    short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    short *corner = &grid[1][2];
    int add(int n)
    {
        total += n;
        return n ? add(n - 1) : total;
    }
    add(1);
    return (int)half('h', 5) + *corner - 8;
}
