int main(void)
{
    *(char *)main = 0; // here
}
