static void spin(void)
{
    // clang-format off
    for (unsigned char i = 0; i < 300; i++); // here
    // clang-format on
}

int main(void)
{
    spin();
}
