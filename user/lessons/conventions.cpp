/* A calling convention settles where the arguments go, who removes them, and a function's name
 * in the object file. This lesson is C++ only so that its last part can show C++'s names. */
#include <cutaway/recorder.h>

int total;

extern "C" {
void foo(int n, float m)
{
    total = n + (int)m;
}

__attribute__((cdecl)) void f_cdecl(int a, int b, int c)
{
    total = a + b + c;
}

__attribute__((stdcall)) void f_stdcall(int a, int b, int c)
{
    total = a + b + c;
}

__attribute__((fastcall)) void f_fastcall(int a, int b, int c)
{
    total = a + b + c;
}

__attribute__((thiscall)) void f_thiscall(int a, int b, int c)
{
    total = a + b + c;
}
}

void f(int a, int b, int c)
{
    total = a + b + c;
}

void f(int n, float m)
{
    total = n + (int)m;
}

/* Looks for an argument's value, in the machine as the recorded call found it. */
static const char *place_of(unsigned value)
{
    static const char *const on_stack[] = {"", "esp+4", "esp+8", "esp+12"};
    const struct step *entry = step_at_entry();
    for (unsigned i = 1; i < COUNT(on_stack); i++)
        if (entry->stack[i] == value)
            return on_stack[i];
    return entry->ecx == value ? "ecx" : entry->edx == value ? "edx" : "?";
}

/* Draws the recorded call, whose arguments were FIRST and the two numbers after it. */
static void draw_call(const char *convention, unsigned first)
{
    const struct step *entry = step_at_entry(), *back = step_after_return();
    unsigned popped = back->esp - (entry->esp + 4); /* beyond the return address */
    printf("  %-9s %-6s %-6s %-7s 0x%08x  0x%08x  %2u  %s\n", convention, place_of(first),
           place_of(first + 1), place_of(first + 2), entry->esp, back->esp, popped,
           instruction_at(back - 1));
}

extern "C" void call_foo(void)
{
    heading("foo(int n, float m) under cdecl, C's usual convention");
    RECORD(foo(3, 2.5f));
    const struct step *entry = step_at_entry(), *back = step_after_return();
    draw_first_step();
    draw_steps(first_step(), entry);
    printf("  foo        ...\n");
    draw_steps(back - 1, last_step());

    float m;
    memcpy(&m, &entry->stack[2], sizeof m);
    printf("The call is foo(3, 2.5). Together, flds, lea and fstps push the float. The\n"
           "arguments are pushed from right to left, so the first one is nearest to esp.\n"
           "When foo starts, the stack holds:\n");
    printf("  0x%08x  esp+8  m = %g\n", entry->esp + 8, m);
    printf("  0x%08x  esp+4  n = %u\n", entry->esp + 4, entry->stack[1]);
    printf("  0x%08x  esp    the return address\n", entry->esp);
}

static void show_four_conventions(void)
{
    heading("f(int a, int b, int c) under four conventions");
    printf("            on entry, it finds    esp on      esp after   bytes that f pops,\n"
           "            a      b      c       entry       return      and how\n");
    RECORD(f_cdecl(101, 102, 103));
    draw_call("cdecl", 101);
    RECORD(f_stdcall(201, 202, 203));
    draw_call("stdcall", 201);
    RECORD(f_fastcall(301, 302, 303));
    draw_call("fastcall", 301);
    RECORD(f_thiscall(401, 402, 403));
    draw_call("thiscall", 401);
    printf("Every ret pops the 4-byte return address. Under cdecl the caller pops the\n"
           "arguments, so their number may vary from call to call, as it does for printf.\n"
           "Under the other three conventions, f pops them.\n");
}

static void show_names(void)
{
    size_t bytes = 3 * sizeof(int);
    heading("Names in the object file");
    printf("            in this ELF file   Win32's rule, for a function called f\n");
    printf("  cdecl     %-18s _f\n", name_at(ADDRESS(f_cdecl)));
    printf("  stdcall   %-18s _f@%zu\n", name_at(ADDRESS(f_stdcall)), bytes);
    printf("  fastcall  %-18s @f@%zu\n", name_at(ADDRESS(f_fastcall)), bytes);
    printf("  thiscall  %-18s (for methods, which have C++ names)\n", name_at(ADDRESS(f_thiscall)));
    printf("ELF, the file format of Linux, leaves a C name as it is written. 32-bit Windows\n"
           "(Win32) adds marks for the convention and the size of the arguments. C++ adds\n"
           "the types of the parameters, so that two functions can have the same name in\n"
           "the source. This is called name mangling:\n");
    printf("  f(int, int, int)   %s\n", name_at(ADDRESS((void (*)(int, int, int))f)));
    printf("  f(int, float)      %s\n", name_at(ADDRESS((void (*)(int, float))f)));
}

int main(void)
{
    call_foo();
    show_four_conventions();
    show_names();
    return 0;
}
