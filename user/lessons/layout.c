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
    printf("\nThe highest address is at the top. At the right is an example from each area.\n"
           "Globals with an initial value are in data. Those that start at zero are in\n"
           ".bss. A (free) area has no memory at all, until the program asks for some.\n");

    heading("The stack grows down, and the heap grows up");
    grow(1);
    printf("They grow toward each other, across free memory. Simple diagrams show nothing\n"
           "between them. Here, as on Linux, the shared libraries (code that many programs\n"
           "use, such as printf) lie in that gap.\n");

    heading("The kernel's part of the address space");
    unsigned kernel_start = region_at(ADDRESS(&local)).end;
    printf("The stack ends at 0x%08x. In every process, the %u GB above it belongs to\n"
           "the kernel, the program that manages the machine. Your program may not use it.\n"
           "32-bit Windows keeps 2 GB by default.\n",
           kernel_start, -kernel_start / (1024 * MB));
    free(block);
    return 0;
}
