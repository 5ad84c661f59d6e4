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
    printf("Returning moves esp, and erases nothing, so the first read seems to work. The\n"
           "next call reuses the place. There is no fault: it is still the program's stack.\n");

    heading("When the compiler can see the mistake");
    printf("  return &i;            gives 0x%08x\n", ADDRESS(return_directly()));
    printf("Textbooks write it this way. gcc warns, and returns NULL instead, so that the\n"
           "first use crashes. dangle hides the mistake by going through a variable.\n");
    return 0;
}
