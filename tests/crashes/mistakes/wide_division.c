int main(void)
{
    long long total = 1LL << 40, count = 0;
    return total / count; // here
}
