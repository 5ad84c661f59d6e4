int main(void)
{
    int side = 100000;
    long long area = side * side; /* BLAME signed-overflow */
    return area > 0;
}
