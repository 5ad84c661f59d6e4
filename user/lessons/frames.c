/* Every field of an activation record, and the instructions that build one and take it down. */
#include <cutaway/recorder.h>
#include <cutaway/stack.h>

static int perimeter(int width, int height)
{
    int half = width + height;
    PARAMETER(width), PARAMETER(height), LOCAL(half);
    DRAW_STACK(1);
    return 2 * half;
}

static int square(int side)
{
    int area = side * side;
    PARAMETER(side), LOCAL(area);
    DRAW_STACK(3);
    return area;
}

/* gcc keeps a * a in ebx during the call, so it must first save what its caller had in ebx. */
static int add_squares(int a, int b)
{
    PARAMETER(a), PARAMETER(b);
    return a * a + square(b);
}

/* No register keeps a float safe during a call, so bonus / 2 waits in the frame. */
static float score(float bonus)
{
    PARAMETER(bonus);
    name_temporary(EBP, bonus / 2, "bonus / 2");
    return bonus / 2 + add_squares(3, 4);
}

static int add(int x, int y)
{
    int sum = x + y;
    return sum;
}

int main(void)
{
    heading("One call, one frame");
    printf("  int perimeter(int width, int height) { int half = width + height; ... }\n"
           "This is the stack while perimeter(5, 2) runs:\n"
           "  address     offset    name                value\n");
    perimeter(5, 2);
    printf("Read it from the top, in the order that it was built. The caller pushed the\n"
           "arguments, and then the address at which it will go on. perimeter pushed the\n"
           "caller's ebp, to give back later, and pointed ebp at that slot. Then it lowered\n"
           "esp, to make room for its local. It finds everything by counting from ebp.\n"
           "The gaps are there because gcc keeps esp a multiple of 16 at each call.\n");

    heading("Three calls deep: score(5), add_squares(3, 4), square(4)");
    float total = score(5);
    printf("\nThe newest frame is lowest: the stack grows down. Each has an ebp of its own.\n"
           "Each saved ebp holds the address of the one above it: that chain of control\n"
           "links is how a debugger finds the callers.\n"
           "add_squares wants the register ebx, to keep a * a during its call of square, so\n"
           "it has saved what was there. score has worked out bonus / 2, and keeps it in a\n"
           "temporary, a slot with no name, until it can add the rest.\n"
           "All three have now returned, and score gave %g.\n",
           total);

    heading("One call, add(3, 4), an instruction at a time");
    RECORD(add(3, 4));
    const struct step *entry = step_at_entry(), *back = step_after_return();
    printf("Read  mov A,B  as: copy A to B.  $0x4 is 4;  0x8(%%ebp) is the word at ebp+8.\n");
    draw_first_step();
    printf("The caller pads, and pushes the arguments; call pushes the return address.\n");
    draw_steps(first_step(), entry);
    printf("The prologue saves ebp, points ebp at that slot, and makes room for locals.\n");
    draw_steps(entry, entry + 3);
    printf("The body does sum = x + y, finding each from ebp, and returns sum in eax.\n");
    draw_steps(entry + 3, back - 2);
    printf("The epilogue: leave restores esp and ebp; ret pops the return address.\n");
    draw_steps(back - 2, back);
    printf("The caller removes the arguments and the padding.\n");
    draw_steps(back, last_step());
    printf("Textbooks draw a slot for the return value. Here it is in a register: eax = %u.\n",
           back->eax);
    return 0;
}
