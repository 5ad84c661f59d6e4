static int *kept;

static void keep(void)
{
    int x = 1;
    kept = &x;
}

static int use(void)
{
    int others[8] = {0};
    return *kept + others[1]; /* BLAME dead-frame */
}

int main(void)
{
    keep();
    return use();
}
