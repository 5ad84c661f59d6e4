int main(void)
{
    char answer;
    while (answer != 'q') /* BLAME uninitialised */
        answer = 'q';
}
