/* Which x does show mean: the one written around it, or its caller's? This uses gcc's
 * nested functions, an extension to C. */
#include <cutaway/links.h>

typedef struct activation *link_follower(const struct activation *);

/* The two rules are one search, along different links. */
static void look_up(const char *rule, const char *name, const struct activation *frame,
                    link_follower *follow)
{
    int width = printf("  %-24s %s", rule, frame->function);
    while (!frame->variable.name || strcmp(frame->variable.name, name) != 0) {
        frame = follow(frame);
        if (!frame) {
            printf(": not found\n");
            return;
        }
        width += printf(" -> %s", frame->function);
    }
    printf("%*s %s = %d at 0x%08x\n", 48 - width, "", name, *frame->variable.address,
           ADDRESS(frame->variable.address));
}

int main(void)
{
    ENTER_OUTERMOST();
    int x = 1;
    DECLARE(x);

    void show(void)
    {
        ENTER_NESTED();
        draw_links(RUNNING);
        printf("\n");
        look_up("static: access links", "x", RUNNING, follow_access_link);
        look_up("dynamic: control links", "x", RUNNING, follow_control_link);
        printf("  C itself says x = %d\n", x);
    }

    void shadow(void)
    {
        ENTER_NESTED();
        int x = 2;
        DECLARE(x);
        show();
    }

    printf("  main        declares x = 1; calls show, and then shadow\n"
           "  +- show     prints x, which it does not declare\n"
           "  +- shadow   declares another x = 2, and calls show\n\n");
    heading("main calls show");
    show();
    heading("main calls shadow, which calls show");
    shadow();
    printf("Under static scope, the text of the program decides, so x is always main's.\n"
           "Under dynamic scope, x belongs to the most recent caller that has an x.\n");
    return 0;
}
