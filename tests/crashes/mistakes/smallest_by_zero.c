static int divisor;

int main(void)
{
    int smallest = -2147483647 - 1;
    return smallest / divisor; // here
}
