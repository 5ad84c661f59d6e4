/* Two things called a stack overflow: too many frames, and too much written into one. */
#include <sys/resource.h>

#include <cutaway/faults.h>
#include <cutaway/regions.h>
#include <cutaway/stack.h>

static unsigned calls, first_ebp, last_ebp;

static void recurse(void)
{
    char ballast[1000];
    ballast[0] = 0;
    last_ebp = EBP;
    if (calls++ == 0)
        first_ebp = EBP;
    if (ballast[0] == 0) /* always, but gcc would warn of a recursion with no way out */
        recurse();
}

static void exhaust_the_stack(void)
{
    struct rlimit limit;
    require(getrlimit(RLIMIT_STACK, &limit) == 0, "getrlimit");
    printf("The stack may grow to %lu KB. At first it is:\n", limit.rlim_cur / KB);
    draw_region(region_at(EBP));
    ATTEMPT(recurse());
    draw_region(region_at(EBP));
    printf("The kernel added pages as they were needed, up to the limit. That took\n"
           "%u calls, of %u bytes each.\n",
           calls, (first_ebp - last_ebp) / (calls - 1));
}

static const char *input = "AAAAAAAAAAAAAAAAAAAAAAAA";

/* Like strcpy, it does not know how much room there is. */
static void copy_letters(char *to, const char *from)
{
    while (*from)
        *to++ = *from++;
}

__attribute__((no_stack_protector)) static void greet(void)
{
    char name[8] = "Ada";
    LOCAL(name);
    DRAW_STACK(1);

    printf("Now %zu letters A (0x41) are copied into name, which has room for %zu:\n",
           strlen(input), sizeof name);
    copy_letters(name, input);
    LOCAL(name);
    DRAW_STACK(1);
    printf("The copy goes toward higher addresses, where the return address is. There has\n"
           "been no fault yet.\n"
           "But greet now returns, to 0x%08x.\n",
           return_address(EBP));
}

int main(void)
{
    heading("Recursion without end");
    exhaust_the_stack();
    heading("A write past the end of a local array");
    greet();
    return 0;
}
