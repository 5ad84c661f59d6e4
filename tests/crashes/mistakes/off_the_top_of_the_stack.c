int main(void)
{
    int numbers[4] = {0}, total = 0;
    for (unsigned i = 0; i < 4 || total != 1; i++)
        total |= numbers[i] * 2; // here
}
