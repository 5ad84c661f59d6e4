static void spoil(void)
{
    *(int *)__builtin_frame_address(0) = 0x41414141;
}

static int caller(void)
{
    int local = 1;
    spoil();
    return local; // here
}

int main(void)
{
    return caller();
}
