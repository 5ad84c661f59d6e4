/* How a function reaches a name that it did not declare. gcc's nested functions, an extension
 * to C, have real access links. */
#include <cutaway/links.h>
#include <cutaway/recorder.h>

int global = 5;

static void without_nesting(void)
{
    heading("Without nesting, a variable that is not local has a static address");
    RECORD(global = 6);
    printf("  global = 6;   is   %s   and global is at 0x%08x\n", instruction_at(first_step()),
           ADDRESS(&global));
}

static void draw_use(const struct activation *user, const char *name, const int *address)
{
    const struct activation *owner = activation_at(ADDRESS(address));
    printf("  %s at 0x%08x, in %-7s p = %d, d = %d   links followed: %d\n", name, ADDRESS(address),
           owner->function, depth_of(user), depth_of(owner), links_between(user, owner));
}

static void draw_calls(const struct activation *newest)
{
    for (const struct activation *callee = activations + 1; callee <= newest; callee++) {
        const struct activation *caller = follow_control_link(callee);
        const struct activation *given = follow_access_link(callee);
        printf("  %-6s calls %-7s p = %d, x = %d   links followed: %d, to %s\n", caller->function,
               callee->function, depth_of(caller), depth_of(callee), links_between(caller, given),
               given == caller ? "its own frame" : given->function);
    }
}

int main(void)
{
    ENTER_OUTERMOST();
    int a = 1;

    void outer(void)
    {
        ENTER_NESTED();
        int b = 2;

        void helper(void)
        {
            ENTER_NESTED();
            heading("The two links of each frame, when inner has called helper");
            draw_links(RUNNING);
            printf("The control link leads to the caller. The access link leads to the function\n"
                   "that encloses this one. For helper, they differ.\n");

            heading("Who sets the access link");
            printf("The caller sets it. Let the caller have depth p, and the callee depth x. If\n"
                   "x = p + 1, the caller passes its own frame. If x <= p, it follows p - x + 1\n"
                   "access links, and passes the frame that it reaches.\n");
            draw_calls(RUNNING);
            printf("In the classic design, which Free Pascal uses (see the lesson pascal), the\n"
                   "link holds the outer frame's ebp. gcc passes the link in ecx. It points at\n"
                   "a record in the outer frame, which holds the variables that nested\n"
                   "functions use.\n"
                   "helper got 0x%08x, and b is at 0x%08x.\n",
                   RUNNING->access_link, ADDRESS(&b));
        }

        void middle(void)
        {
            ENTER_NESTED();
            int c = 3;

            void inner(void)
            {
                ENTER_NESTED();
                int e = a + b + c;
                printf("inner has depth 4 and a is declared at depth 1, so a is 3 links away. A\n"
                       "name that is declared at depth d and used at depth p is p - d links\n"
                       "away. inner uses:\n");
                draw_use(RUNNING, "e", &e);
                draw_use(RUNNING, "c", &c);
                draw_use(RUNNING, "b", &b);
                draw_use(RUNNING, "a", &a);
                helper();
            }
            inner();
        }
        middle();
    }

    without_nesting();
    heading("With nesting, it is found by following access links");
    printf("  main             depth 1: declares a, and calls outer\n"
           "  +- outer         depth 2: declares b, and calls middle\n"
           "     +- helper     depth 3\n"
           "     +- middle     depth 3: declares c, and calls inner\n"
           "        +- inner   depth 4: declares e, and calls helper\n");
    outer();
    return 0;
}
