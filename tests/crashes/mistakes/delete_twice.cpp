struct Box {
    int *content = new int;
    ~Box()
    {
        delete content; // here
    }
};

int main()
{
    Box a;
    Box b = a;
}
