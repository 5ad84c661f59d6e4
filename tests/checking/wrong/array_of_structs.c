struct point {
    int x, y;
};

static void clear(struct point *p, int n)
{
    while (n >= 0)
        p[n--].y = 0; /* BLAME out-of-bounds */
}

int main(void)
{
    struct point ps[3];
    clear(ps, 3);
}
