int m[2][5];

int main(void)
{
    for (int r = 0; r < 2; r++)
        for (int c = 0; c < 5; c++)
            m[c][r] = 1; /* BLAME out-of-bounds */
}
