int table[10];

int main(void)
{
    int i = 50000000;
    table[i] = 1; // here
}
