static double table[3];

static void fill(double *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = i; /* BLAME out-of-bounds */
}

int main(void)
{
    fill(table, 4);
}
