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

    heading("The instructions that reach them");
    printf("Read  mov A,B  as: copy A to B.  $0x1 is the number 1;  %%eax is a register of\n"
           "the CPU;  (%%eax) is the memory at the address that eax holds.\n");
    RECORD(global = 1);
    draw_instructions("global = 1;");
    RECORD(local = 2);
    draw_instructions("local = 2;");
    RECORD(*block = 3);
    draw_instructions("*block = 3;");
    printf("The first holds the address itself. The second counts from the register ebp,\n"
           "which marks this call's place on the stack, and is now 0x%08x. The third\n"
           "must first fetch the pointer, which is a local.\n",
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

    heading("A static activation record cannot serve recursion");
    printf("With a new record on the stack for each call, 3! = %d.\n", stack_factorial(3));
    int wrong = static_factorial(3);
    printf("With one static record of %zu bytes, 3! = %d: each call overwrote the n of the\n"
           "call before it. Had the CPU returned through the record, the way back to main\n"
           "would have been lost too.\n",
           sizeof record, wrong);
    return 0;
}
