/* A function that is passed as a value must take its access link along. This uses gcc's nested
 * functions, an extension to C. The last part is in closures.cpp. */
#include <cutaway/frame.h>
#include <cutaway/instructions.h>

typedef int operation(int);

/* `weak` lets this file be built alone: the function's address is then NULL. */
void show_lambdas(void) __attribute__((weak));

static int apply(operation *function, int argument)
{
    return function(argument);
}

static void draw_code_at(unsigned address)
{
    unsigned words[] = {word_at(address), word_at(address + 4), word_at(address + 8), 0, 0};
    const uint8_t *code = (const uint8_t *)words;
    if (code[0] != 0xb9 || code[5] != 0xe9) {
        printf("  (no trampoline: this function needs no access link)\n");
        return;
    }
    printf("  0x%08x  %s\n", address, spell_instruction(code, address));
    printf("  0x%08x  %s\n", address + 5, spell_instruction(code + 5, address + 5));
}

static operation *make_adder(int amount)
{
    int total = amount;

    int add(int number)
    {
        return number + total;
    }

    operation *adder = add;
    printf("  make_adder's ebp is 0x%08x, and its local, total = %d, is at 0x%08x\n", EBP, total,
           ADDRESS(&total));
    printf("  apply(add, 1) gives %d, although apply knows nothing of total\n", apply(adder, 1));
    printf("  the pointer to add is 0x%08x, and this code lies there:\n", ADDRESS(adder));
    draw_code_at(ADDRESS(adder));
    return adder;
}

static void do_other_work(void)
{
    char zeros[200];
    memset(zeros, 0, sizeof zeros);
}

/* What a compiler makes when a function may outlive the call that made it. */
struct closure {
    int (*code)(const struct closure *, int);
    int total;
};

static int add_total(const struct closure *self, int number)
{
    return number + self->total;
}

static struct closure *make_closure(int amount)
{
    struct closure *closure = malloc(sizeof *closure);
    require(closure, "malloc");
    *closure = (struct closure){add_total, amount};
    return closure;
}

static void use_closure(struct closure *closure)
{
    printf("  0x%08x  {code = %s, total = %d}   called with 1, it gives %d\n", ADDRESS(closure),
           name_at(ADDRESS(closure->code)), closure->total, closure->code(closure, 1));
    free(closure);
}

int main(void)
{
    heading("A nested function as an argument: its code, and an access link");
    operation *adder = make_adder(10);
    printf("A pointer to a function is one word, but add needs two: its code and its access\n"
           "link. So gcc writes a small piece of code, called a trampoline, into the frame.\n"
           "The trampoline puts the access link in ecx, and jumps to the real add.\n");

    heading("The trampoline cannot be used after its frame is gone");
    printf("make_adder has returned the pointer. After one more call, it points at:\n");
    do_other_work();
    printf("  0x%08x  the word 0x%08x\n", ADDRESS(adder), word_at(ADDRESS(adder)));
    printf("The trampoline and total were in the frame, and that call has overwritten them.\n");

    heading("A closure on the heap can be used after the function has returned");
    struct closure *add_ten = make_closure(10), *add_twenty = make_closure(20);
    use_closure(add_ten);
    use_closure(add_twenty);
    printf("The two closures share their code, and each has its own total. Something must\n"
           "free them, which is why most languages with closures have a garbage collector.\n");

    if (show_lambdas) {
        heading("A C++ lambda is a closure that holds a copy or an address");
        show_lambdas();
    }
    return 0;
}
