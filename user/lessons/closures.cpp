// The last part of closures.c. A lambda is an object whose members are what it has captured.
#include <cutaway/lesson.h>

extern "C" void show_lambdas(void)
{
    int total = 10;
    auto by_value = [total](int number) { return number + total; };
    auto by_reference = [&total](int number) { return number + total; };
    total = 20;

    printf("  total is at 0x%08x. It was 10 when both lambdas were made, and is %d now.\n",
           ADDRESS(&total), total);
    printf("  [total]   is %zu bytes, which hold %-10u  called with 1, it gives %d\n",
           sizeof by_value, word_at(ADDRESS(&by_value)), by_value(1));
    printf("  [&total]  is %zu bytes, which hold 0x%08x  called with 1, it gives %d\n",
           sizeof by_reference, word_at(ADDRESS(&by_reference)), by_reference(1));
    printf("The first lambda holds a copy of total, so it can be used after the function\n"
           "has returned. The second holds an address, like an access link, so it cannot.\n"
           "Neither needs a trampoline, because a lambda's type tells the compiler which\n"
           "code to call.\n");
}
