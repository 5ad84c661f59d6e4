/* How a result gets back to the caller depends on its size. */
#include <cutaway/recorder.h>

struct big {
    char text[128];
};

struct pair {
    int first, second;
};

struct big global;
static unsigned local_address;

static int give_int(void)
{
    return 0x11223344;
}

static long long give_long_long(void)
{
    return 0x1122334455667788;
}

static struct big give_big(void)
{
    struct big result;
    result.text[0] = 'x';
    local_address = ADDRESS(&result);
    return result;
}

static struct pair give_pair(void)
{
    return (struct pair){1, 2};
}

/* This asks gcc for the rule that Win32 has. */
__attribute__((optimize("reg-struct-return"))) static struct pair give_pair_as_win32(void)
{
    return (struct pair){1, 2};
}

/* The caller pushes it last, as if it were the first argument. */
static unsigned hidden_pointer(void)
{
    return step_at_entry()->stack[1];
}

static void draw_copies(unsigned destination, const char *name)
{
    printf("  hidden pointer 0x%08x; eax on return 0x%08x\n", hidden_pointer(),
           step_after_return()->eax);
    printf("  result 0x%08x -> ", local_address);
    if (hidden_pointer() != destination)
        printf("temporary 0x%08x -> ", hidden_pointer());
    printf("%s 0x%08x: %s\n", name, destination,
           hidden_pointer() == destination ? "one copy" : "two copies");
}

static void draw_return(void)
{
    const struct step *entry = step_at_entry(), *back = step_after_return();
    printf("  give_big ends with  %s: esp rises by %u, because this pops the\n"
           "  return address and also the hidden pointer\n",
           instruction_at(back - 1), back->esp - entry->esp);
}

static void show_big(void)
{
    heading("A struct of char[128] comes back through a hidden pointer");
    printf("The caller passes the address for the result as a hidden first argument.\n"
           "give_big builds the struct in its own local, result, and then copies it there.\n");
    printf("global = give_big();\n");
    RECORD(global = give_big());
    draw_copies(ADDRESS(&global), "global");
    draw_return();

    unsigned address;
    printf("struct big fresh = give_big();\n");
    RECORD(struct big fresh = give_big(); address = ADDRESS(&fresh));
    draw_copies(address, "fresh");
    printf("Two copies are needed when the function might read the destination while it\n"
           "runs. It cannot read a variable that is only now being initialised, so one copy\n"
           "is enough for fresh.\n");
}

__attribute__((optimize("reg-struct-return"))) static void call_as_win32(void)
{
    RECORD(give_pair_as_win32());
}

static void show_pair(void)
{
    heading("A struct of two ints, {1, 2}");
    RECORD(give_pair());
    printf("  Linux's rule   hidden pointer 0x%08x; eax on return 0x%08x\n", hidden_pointer(),
           step_after_return()->eax);
    call_as_win32();
    printf("  Win32's rule   edx = %u, eax = %u\n", step_after_return()->edx,
           step_after_return()->eax);
    printf("The struct's %zu bytes would fit in two registers, but Linux uses a hidden\n"
           "pointer for every struct.\n",
           sizeof(struct pair));
}

int main(void)
{
    heading("Up to 4 bytes come back in eax, and 8 bytes in edx and eax");
    RECORD(give_int());
    printf("  int        %-#18x  %16s  eax = 0x%08x\n", give_int(), "", step_after_return()->eax);
    RECORD(give_long_long());
    printf("  long long  %#llx  edx = 0x%08x  eax = 0x%08x\n", give_long_long(),
           step_after_return()->edx, step_after_return()->eax);
    show_big();
    show_pair();
    return 0;
}
