/* Where each kind of thing lives in a program's 4 GB of addresses. */
#include <cutaway/address_space.h>

const int constant = 42;
int initialised = 7;
int zeroed;

/* Each call takes a little more stack, and a little more heap. */
static void grow(int call)
{
    int local = call;
    void *block = malloc(1000);
    printf("  call %d   local at 0x%08x   block at 0x%08x   %u bytes apart\n", call,
           ADDRESS(&local), ADDRESS(block), ADDRESS(&local) - ADDRESS(block));
    if (call < 3)
        grow(call + 1);
    free(block);
}

int main(void)
{
    int local = 1;
    int *block = malloc(sizeof *block);
    const struct example examples[] = {
        {ADDRESS(&local), "local, a variable of main"},
        {ADDRESS(stdout), "*stdout, in the C library"},
        {ADDRESS(block), "*block, from malloc"},
        {ADDRESS(&zeroed), "int zeroed;"},
        {ADDRESS(&initialised), "int initialised = 7;"},
        {ADDRESS(&constant), "const int constant = 42;"},
        {ADDRESS(main), "main's instructions"},
    };

    heading("This program's address space");
    draw_address_space(examples, COUNT(examples));
    printf("\nThe highest address is at the top. At the right is one thing from each area.\n"
           "Globals that are given a value lie in data; those that start at zero, in .bss.\n"
           "Where it says (free) there is no memory at all, until the program asks for it.\n");

    heading("The stack grows down, and the heap grows up");
    grow(1);
    printf("They grow toward each other, across free memory. Textbooks draw nothing\n"
           "between them; here, as on Linux, the shared libraries lie in that gap.\n");

    heading("The kernel's share");
    unsigned kernel_start = region_at(ADDRESS(&local)).end;
    printf("The stack ends at 0x%08x. The %u GB above it is the kernel's, in every\n"
           "process, and out of the program's reach. 32-bit Windows keeps 2 GB by default.\n",
           kernel_start, -kernel_start / (1024 * MB));
    free(block);
    return 0;
}
