/* Pointers to memory that the program may not use. */
#include <cutaway/faults.h>

/* gcc sees the mistake in forget_to_set; remove this line to read its warning. */
#pragma GCC diagnostic ignored "-Wuninitialized"

static unsigned number_slot, number_left, pointer_slot;

static void leave_a_number(void)
{
    unsigned number = 0x5eed5eed;
    number_slot = ADDRESS(&number);
    number_left = number;
}

static int *forget_to_set(void)
{
    int *pointer;
    pointer_slot = ADDRESS(&pointer);
    return pointer;
}

int main(void)
{
    heading("A pointer that was never set (an uninitialised pointer)");
    leave_a_number();
    int *pointer = forget_to_set();
    printf("  leave_a_number kept number at 0x%08x, and left 0x%08x there\n", number_slot,
           number_left);
    printf("  forget_to_set kept pointer at 0x%08x, and found 0x%08x there\n", pointer_slot,
           ADDRESS(pointer));
    printf("Nothing clears the stack. So the locals of a call start with the values that an\n"
           "earlier call left at the same addresses.\n");
    ATTEMPT(*pointer = 1);

    heading("An address in the kernel");
    int *kernel = (int *)0xc0100000, stolen = 0;
    ATTEMPT(stolen = *kernel);
    printf("The kernel's memory is there, but its pages are marked so that only the kernel\n"
           "may use them.\n");

    heading("The program's own code");
    unsigned char *code = (unsigned char *)main;
    ATTEMPT(stolen = *code);
    ATTEMPT(*code = 0);
    printf("Code may be read and run, but not written.\n");

    heading("An invented address, without catching the signal");
    printf("  ++*(int *)0x12345678\n");
    ++*(int *)0x12345678;
    return stolen;
}
