static void (*handlers[4])(void);

static void dispatch(int which)
{
    handlers[which](); // here
}

int main(void)
{
    dispatch(2);
}
