struct Box {
    int *p = new int;

    ~Box()
    {
        delete p; /* BLAME double-free */
    }
};

int main()
{
    Box a;
    Box b = a;
}
