/* Every field of an activation record, and the instructions that build one and take it down. */
#include <cutaway/recorder.h>
#include <cutaway/stack.h>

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
    int sum = 0;
    PARAMETER(a), PARAMETER(b), LOCAL(sum);
    sum = a * a + square(b);
    return sum;
}

/* No register keeps a float safe during a call, so bonus / 2 waits in the frame. */
static float score(float bonus)
{
    float total = 0;
    PARAMETER(bonus), LOCAL(total);
    name_temporary(EBP, bonus / 2, "bonus / 2");
    total = bonus / 2 + add_squares(3, 4);
    return total;
}

static int add(int x, int y)
{
    int sum = x + y;
    return sum;
}

int main(void)
{
    heading("Three calls deep");
    printf("main calls score(5), which calls add_squares(3, 4), which calls square(4).\n"
           "Each box is one call's frame, with offsets from that call's ebp. The newest is\n"
           "lowest: the stack grows down. The gaps keep esp a multiple of 16 at each call.\n");
    float total = score(5);
    printf("Each saved ebp holds the address of the one above it: that chain is how a\n"
           "debugger finds the callers. All three have now returned, and score gave %g.\n",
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
    printf("The body finds x, y and sum from ebp, and puts the return value in eax.\n");
    draw_steps(entry + 3, back - 2);
    printf("The epilogue: leave restores esp and ebp; ret pops the return address.\n");
    draw_steps(back - 2, back);
    printf("The caller removes the arguments and the padding.\n");
    draw_steps(back, last_step());
    printf("Textbooks draw a slot for the return value. Here it is in a register: eax = %u.\n",
           back->eax);
    return 0;
}
