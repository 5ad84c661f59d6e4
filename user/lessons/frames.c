/* Every field of an activation record, and the instructions that build one and remove it. */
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
    printf("The frame was built from the top of the picture down. The caller pushed the\n"
           "arguments, and then the return address. perimeter pushed the caller's ebp, so\n"
           "that it can restore it later, and set ebp to the address of that word. Then it\n"
           "lowered esp, to make room for its local. It finds each variable at a fixed\n"
           "distance (offset) from ebp. The other bytes are unused (padding), or gcc uses\n"
           "them for a moment (scratch). The padding keeps esp a multiple of 16 at a call.\n");

    heading("Three calls deep: score(5), add_squares(3, 4), square(4)");
    float total = score(5);
    printf("\nThe newest frame is the lowest, because the stack grows down. Each frame has\n"
           "its own value of ebp. Each saved ebp holds the address of the saved ebp above\n"
           "it, and is called a control link. A debugger follows these links to find the\n"
           "callers.\n"
           "add_squares keeps a * a in the register ebx while it calls square. So it has\n"
           "first saved the value that its caller had in ebx.\n"
           "score has computed bonus / 2, and needs it after its call. It keeps it in a\n"
           "temporary, which is a word of the frame that has no name in the source.\n"
           "All three functions have now returned, and score gave %g.\n",
           total);

    heading("One call, add(3, 4), one instruction at a time");
    RECORD(add(3, 4));
    const struct step *entry = step_at_entry(), *back = step_after_return();
    printf("mov A,B  copies A to B.  $0x4 is the number 4.  0x8(%%ebp) is the word at ebp+8.\n");
    draw_first_step();
    printf("The caller adds padding and pushes arguments. call pushes the return address.\n");
    draw_steps(first_step(), entry);
    printf("The prologue (the start of add) saves ebp, sets it, and makes room for locals.\n");
    draw_steps(entry, entry + 3);
    printf("The body computes sum = x + y, with offsets from ebp, and puts sum in eax.\n");
    draw_steps(entry + 3, back - 2);
    printf("In the epilogue, leave restores esp and ebp, and ret pops the return address.\n");
    draw_steps(back - 2, back);
    printf("The caller removes the arguments and the padding.\n");
    draw_steps(back, last_step());
    printf("The return value needs no place in the frame. It is in a register: eax = %u.\n",
           back->eax);
    return 0;
}
