class Counter
{
    int count;

  public:
    Counter()
    {
    }

    void add()
    {
        count++; /* BLAME uninitialised */
    }
};

int main()
{
    Counter c;
    c.add();
}
