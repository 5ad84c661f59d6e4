int main(void)
{
    int smallest = -2147483647 - 1, divisor = -1;
    return smallest / divisor; // here
}
