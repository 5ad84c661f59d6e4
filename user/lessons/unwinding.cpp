// Two ways to leave several calls at once: C's longjmp, and a C++ exception.
#include <setjmp.h>

#include <cutaway/frame.h>
#include <cutaway/symbols.h>

static jmp_buf saved;
static bool by_exception;
static int destructors_run;

// Names the calls from main down to the one whose frame is at EBP and which is running at PC.
static void draw_calls(unsigned ebp, unsigned pc)
{
    if (strcmp(name_at(pc), "main") != 0)
        draw_calls(control_link(ebp), return_address(ebp));
    printf(" %s", name_at(pc));
}

// Shows the stack of the function that calls it.
static void draw_stack(const char *when, unsigned ebp)
{
    printf("  %-25s ebp = 0x%08x  stack:", when, control_link(ebp));
    draw_calls(control_link(ebp), return_address(ebp));
    printf("\n");
}

static void note(const char *when)
{
    draw_stack(when, EBP);
}

// Stands for something that must be given back, such as a file or a lock.
struct Resource {
    ~Resource()
    {
        destructors_run++;
        draw_stack("a destructor runs", EBP);
    }
};

extern "C" { // so that the names in the file are not mangled
void inner(void)
{
    Resource resource;
    note(by_exception ? "about to throw" : "about to call longjmp");
    if (by_exception)
        throw 7;
    longjmp(saved, 7);
}

void middle(void)
{
    Resource resource;
    inner();
}

void outer(void)
{
    Resource resource;
    middle();
}
}

// glibc scrambles the saved esp and eip with a secret word, so that an attacker cannot set them.
static unsigned unscrambled(unsigned word)
{
    unsigned secret;
    __asm__("mov %%gs:0x18, %0" : "=r"(secret));
    return (word >> 9 | word << 23) ^ secret;
}

static void draw_saved(unsigned mains_ebp)
{
    const int *words = saved[0].__jmpbuf;
    unsigned ebp = words[3], esp = unscrambled(words[4]), eip = unscrambled(words[5]);
    if (ebp != mains_ebp || !symbol_at(eip).name)
        give_up("this C library keeps a jmp_buf in a way that the lesson does not know");
    printf("  ebx, esi, edi  the registers that a callee must restore\n");
    printf("  ebp            0x%08x  main's frame\n", ebp);
    printf("  esp            0x%08x\n", esp);
    printf("  eip            0x%08x  in %s, just after the call of setjmp\n", eip, name_at(eip));
    printf("setjmp saves only these %zu words. It does not copy the frame, so main must\n"
           "still be running when longjmp is called.\n",
           COUNT(saved[0].__jmpbuf));
}

int main(void) // NOLINT(bugprone-exception-escape): the catch below takes the only one
{
    heading("What setjmp saves");
    if (setjmp(saved) == 0) {
        draw_saved(EBP);
        heading("longjmp loads those registers again");
        outer();
    }
    note("setjmp returns again");
    printf("Destructors run: %d. longjmp removed the three frames in one step, without\n"
           "looking at them. So C++ forbids a longjmp past objects such as these.\n",
           destructors_run);

    heading("An exception leaves the same frames, one at a time");
    by_exception = true;
    try {
        outer();
    } catch (int) {
        note("the exception is caught");
    }
    printf("Destructors run: %d. The compiler has made tables that say, for each call,\n"
           "how to find the caller's frame and which destructors to run. throw uses them to\n"
           "go through the stack twice: first to find a catch, and then to leave each\n"
           "frame.\n",
           destructors_run);
    return 0;
}
