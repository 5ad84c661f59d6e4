/* A pointer can outlive the variable that it points at. */
#include <cutaway/lesson.h>

/* gcc sees the mistake in return_directly; remove these lines to read its warning. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wreturn-local-addr"
#endif

static unsigned newcomer_address;

static int *dangle(void)
{
    int i = 20;
    int *pointer = &i;
    return pointer;
}

static int unrelated(void)
{
    int newcomer = 99;
    int *pointer = &newcomer;
    newcomer_address = ADDRESS(pointer);
    return newcomer;
}

static int *return_directly(void)
{
    int i = 20;
    return &i;
}

int main(void)
{
    /* Nothing is printed in between, since printf's own frames would take the place too. */
    int *pointer = dangle();
    int at_first = *pointer;
    unrelated();
    int later = *pointer;

    heading("A pointer to a local of a function that has returned");
    printf("  pointer = dangle();   pointer is 0x%08x, where dangle's i was\n", ADDRESS(pointer));
    printf("  *pointer              reads %d\n", at_first);
    printf("  unrelated();          puts its own local at 0x%08x\n", newcomer_address);
    printf("  *pointer              reads %d\n", later);
    printf("A return moves esp, but erases nothing, so the first read seems to work. The\n"
           "next call then uses the same address. There is no fault, because the address is\n"
           "still part of the program's stack.\n");

    heading("When the compiler can see the mistake");
    printf("  return &i;            gives 0x%08x\n", ADDRESS(return_directly()));
    printf("This is the simplest form of the mistake. gcc warns about it, and returns NULL\n"
           "instead, so that the first use of the pointer crashes. dangle first stores the\n"
           "address in a variable, which hides the mistake from gcc.\n");
    return 0;
}
