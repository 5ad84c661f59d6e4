struct stack {
    int items[4];
    int top;
};

static void push(struct stack *s, int x)
{
    s->items[s->top++] = x; /* BLAME out-of-bounds */
}

int main(void)
{
    struct stack s = {{0}, 0};
    for (int i = 0; i < 5; i++)
        push(&s, i);
}
