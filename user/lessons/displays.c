/* Two ways to reach a variable of an enclosing function: a chain of access links, and a display.
 * gcc has only the first, so both are written out here, as a compiler would make them. */
#include <cutaway/recorder.h>

#define DEPTHS 4

/* The part of an activation record that matters here. */
struct record {
    struct record *link; /* the access link */
    int variable;
    struct record *saved; /* what the display held for this depth before the call */
    const char *name;
};

/* For each depth of nesting, the newest record of a function at that depth. */
struct record *display[1 + DEPTHS];
int result;

#define ENTER(depth) (own.saved = display[depth], display[depth] = &own)
#define LEAVE(depth) (display[depth] = own.saved)

static void draw_display(const char *when)
{
    printf("  %-22s", when);
    for (int depth = 1; depth <= DEPTHS; depth++)
        printf(" %-8s", display[depth] ? display[depth]->name : "-");
    printf("\n");
}

static void draw_recording(const char *what)
{
    int count = last_step() - first_step();
    printf("%s: %d instructions\n", what, count);
    for (const struct step *step = first_step(); step < last_step(); step++)
        printf("    %s\n", instruction_at(step));
}

/* It is at depth 2: it is written directly in main, like outer. */
static void helper(struct record *link)
{
    struct record own = {link, 5, NULL, "helper"};
    ENTER(2);
    draw_display("inner calls helper");
    LEAVE(2);
}

static void inner(struct record *link)
{
    struct record own = {link, 4, NULL, "inner"};
    ENTER(4);
    draw_display("middle calls inner");
    helper(display[1]);
    draw_display("helper has returned");
    printf("helper saved entry 2 in its own record, replaced it, and restored it at the\n"
           "return. helper is at depth 2, so it never uses entries 3 and 4.\n");

    heading("inner, at depth 4, reads main's variable, at depth 1");
    RECORD(result = own.link->link->link->variable);
    draw_recording("By three access links");
    RECORD(result = display[1]->variable);
    draw_recording("By the display");
    printf("To find the record, the chain of links needs one read of memory for each level.\n"
           "The display needs only one read.\n");
    LEAVE(4);
}

static void middle(struct record *link)
{
    struct record own = {link, 3, NULL, "middle"};
    ENTER(3);
    draw_display("outer calls middle");
    inner(&own);
    LEAVE(3);
}

static void outer(struct record *link)
{
    struct record own = {link, 2, NULL, "outer"};
    ENTER(2);
    draw_display("main calls outer");
    middle(&own);
    LEAVE(2);
}

static void measure_a_call(void)
{
    struct record own = {display[1], 0, NULL, "measure"};
    RECORD(ENTER(2));
    draw_recording("At entry, save the old entry and set the new one");
    RECORD(LEAVE(2));
    draw_recording("At return, restore it");
    printf("In this simple form, every call runs these instructions, even if it uses no\n"
           "outer variable. Functions are rarely nested deeply, and both gcc and Free\n"
           "Pascal use access links instead.\n");
}

int main(void)
{
    struct record own = {NULL, 1, NULL, "main"};
    heading("The display at each call");
    printf("  %-22s %-8s %-8s %-8s %s\n", "", "depth 1", "depth 2", "depth 3", "depth 4");
    ENTER(1);
    draw_display("main starts");
    outer(&own);

    heading("What the display costs");
    measure_a_call();
    LEAVE(1);
    return 0;
}
