int main(void)
{
    void (*f)(void) = (void *)0x12345678;
    f(); // here
}
