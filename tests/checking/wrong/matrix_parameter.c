static int corner(int m[][3], int n)
{
    return m[n][0]; /* BLAME out-of-bounds */
}

int main(void)
{
    int m[3][3] = {{0}};
    return corner(m, 3);
}
