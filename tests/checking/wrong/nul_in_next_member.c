#include <stdio.h>
#include <string.h>

struct ticket {
    char code[8];
    int seats;
};

static void set_code(struct ticket *t, const char *text)
{
    strncpy(t->code, text, sizeof t->code);
    t->code[sizeof t->code] = '\0'; /* BLAME out-of-bounds */
}

int main(void)
{
    struct ticket t = {"", 4};
    set_code(&t, "ROW-K");
    printf("%s has %d seats\n", t.code, t.seats);
    return 0;
}
