/* Locals lie at fixed offsets from ebp, in an order that the compiler chooses. */
#include <cutaway/stack.h>

/* The simplest rule: each local goes below the one declared before it, aligned. */
static void place_as_declared(const char *name, int size, int alignment)
{
    static int depth;
    depth = (depth + size + alignment - 1) / alignment * alignment;
    printf("  ebp-%-3d %-6s %d byte%s\n", depth, name, size, size == 1 ? "" : "s");
}

#define AS_DECLARED(local) place_as_declared(#local, sizeof(local), _Alignof(__typeof__(local)))

__attribute__((no_stack_protector)) static void plain(void)
{
    char flag = 1;
    char name[8] = "Ada";
    short count = 2;
    double ratio = 0.5;
    int year = 1843;

    heading("The simplest rule: in the order of declaration");
    printf("char flag; char name[8]; short count; double ratio; int year;\n");
    AS_DECLARED(flag), AS_DECLARED(name), AS_DECLARED(count), AS_DECLARED(ratio), AS_DECLARED(year);

    heading("gcc: the same five locals");
    LOCAL(flag), LOCAL(name), LOCAL(count), LOCAL(ratio);
    name_hidden(EBP, year, AS_NUMBER, "year", "local"); /* LOCAL would take its address */
    DRAW_STACK(1);
}

__attribute__((optimize("stack-protector-all"))) static void guarded(void)
{
    char flag = 1;
    char name[8] = "Ada";
    short count = 2;
    double ratio = 0.5;
    int year = 1843;

    LOCAL(flag), LOCAL(name), LOCAL(count), LOCAL(ratio), LOCAL(year);
    name_hidden(EBP, stack_canary(), AS_WORD, "canary", "checked before returning");
    DRAW_STACK(1);
}

static void descend(int depth)
{
    printf("  call %d: ebp = 0x%08x, ", depth, EBP);
    int here = depth;
    printf("its local is at 0x%08x = ebp%d\n", ADDRESS(&here), (int)(ADDRESS(&here) - EBP));
    if (depth < 3)
        descend(depth + 1);
}

int main(void)
{
    plain();
    printf("C does not promise any order. year was declared last, but gcc first places the\n"
           "locals whose address the program never takes.\n");

    heading("gcc with the stack protector");
    guarded();
    printf("The protector puts a secret value, called the canary, in the frame, and checks\n"
           "it before the function returns. The array is now just below the canary, and the\n"
           "other locals follow in order of size. So a write past the end of name changes\n"
           "the canary, and not the other locals.\n");

    heading("The address changes with each call, but the offset does not");
    descend(1);
    return 0;
}
