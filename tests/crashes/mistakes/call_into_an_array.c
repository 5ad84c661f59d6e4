static unsigned char table[] = {0x90, 0x90, 0xF4};

int main(void)
{
    void (*action)(void) = (void (*)(void))table;
    action(); // here
}
