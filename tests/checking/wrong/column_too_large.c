int main(void)
{
    int m[3][4] = {{0}}, sum = 0;
    for (int r = 0; r < 3; r++)
        for (int c = 0; c <= 4; c++)
            sum += m[r][c]; /* BLAME out-of-bounds */
    return sum;
}
