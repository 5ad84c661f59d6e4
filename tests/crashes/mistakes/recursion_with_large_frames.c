static int descend(int depth)
{
    char scratch[2 << 20];
    scratch[0] = depth; // here
    return depth ? descend(depth - 1) + scratch[0] : 0;
}

int main(void)
{
    return descend(5);
}
