int main()
{
    bool done;
    while (!done) /* BLAME uninitialised */
        done = true;
}
