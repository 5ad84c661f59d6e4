int main(void)
{
    return *(int *)0xc0100000; // here
}
