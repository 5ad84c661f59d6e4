struct point {
    int x, y;
};

static int height(struct point p)
{
    return p.y + 1; /* BLAME uninitialised */
}

int main(void)
{
    struct point a, b;
    a.x = 1;
    b = a;
    return height(b);
}
