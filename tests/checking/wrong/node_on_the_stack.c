struct node {
    int value;
    struct node *next;
};

static void push(struct node **head, int value)
{
    struct node n = {value, *head};
    *head = &n;
}

static int first(const struct node *n)
{
    return n->value; /* BLAME dead-frame */
}

int main(void)
{
    struct node *head = 0;
    push(&head, 1);
    return first(head);
}
