/* The three ways to give a variable its memory: static, stack and heap. */
#include <cutaway/recorder.h>

int global;

static void draw_instructions(const char *statement)
{
    for (const struct step *step = first_step(); step < last_step(); step++, statement = "")
        printf("  %-14s %s\n", statement, instruction_at(step));
}

static void compare(void)
{
    int local;
    int *block = malloc(sizeof *block);

    heading("Three variables");
    printf("                 static            stack               heap\n");
    printf("  here           global            local               *block\n");
    printf("  address        0x%08x        0x%08x          0x%08x\n", ADDRESS(&global),
           ADDRESS(&local), ADDRESS(block));
    printf("  what goes in   globals, statics  locals, parameters  what malloc gives\n"
           "  made           at program start  at each call        by malloc\n"
           "  released       at program end    at its return       by free\n"
           "  address known  before it runs    as ebp + offset     when malloc returns\n");

    heading("The instructions that write to them");
    printf("mov A,B  copies A to B.  $0x1 is the number 1.  %%eax is a register: a variable\n"
           "inside the CPU.  (%%eax) is the memory at the address that eax holds.\n");
    RECORD(global = 1);
    draw_instructions("global = 1;");
    RECORD(local = 2);
    draw_instructions("local = 2;");
    RECORD(*block = 3);
    draw_instructions("*block = 3;");
    printf("The instruction for global contains the address itself. The one for local adds\n"
           "an offset to the register ebp, which marks this call's place on the stack, and\n"
           "is now 0x%08x. For *block, the CPU must first read the pointer, a local.\n",
           EBP);
    free(block);
}

static void count_calls(void)
{
    static int kept = 0;
    int fresh = 0;
    kept++;
    fresh++;
    printf("  static int kept = %d at 0x%08x     int fresh = %d at 0x%08x\n", kept, ADDRESS(&kept),
           fresh, ADDRESS(&fresh));
}

static int stack_factorial(int n)
{
    printf("  stack:  n = %d at 0x%08x\n", n, ADDRESS(&n));
    int rest = n > 1 ? stack_factorial(n - 1) : 1;
    return n * rest;
}

/* Early Fortran gave each function one activation record, of fixed size at a fixed address. */
static struct {
    int n, rest;
    void *return_address;
} record;

static int static_factorial(int n)
{
    record.n = n;
    record.return_address = __builtin_return_address(0);
    printf("  static: n = %d at 0x%08x, return to %s\n", record.n, ADDRESS(&record.n),
           name_at(ADDRESS(record.return_address)));
    record.rest = record.n > 1 ? static_factorial(record.n - 1) : 1;
    return record.n * record.rest;
}

int main(void)
{
    compare();

    heading("A static local keeps its value between calls");
    for (int call = 0; call < 3; call++)
        count_calls();

    heading("A static activation record does not work for recursion");
    printf("With a new record on the stack for each call, 3! = %d.\n", stack_factorial(3));
    int wrong = static_factorial(3);
    printf("With one static record of %zu bytes, 3! = %d. Each call overwrote the n of\n"
           "the call before it. Each also overwrote the return address in the record. If\n"
           "the function had used that address to return, it could not have got back to\n"
           "main.\n",
           sizeof record, wrong);
    return 0;
}
