/* Calls a callback field that was left as NULL. */
struct button {
    int id;
    void (*on_press)(int);
};
static void press(struct button *b)
{
    b->on_press(b->id);
}
int main(void)
{
    struct button ok = {.id = 3};
    press(&ok);
    return 0;
}
