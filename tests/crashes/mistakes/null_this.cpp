struct Stack {
    int items[4], top;
    void push(int item)
    {
        items[top++] = item; // here
    }
};

int main()
{
    Stack *stack = nullptr;
    stack->push(1);
}
