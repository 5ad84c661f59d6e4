/* A shared library for load_plugin.c. */
#include <stdio.h>

static __thread int calls;
static int total = 100;

__attribute__((constructor)) static void arrive(void)
{
    puts("loaded");
}

__attribute__((destructor)) static void leave(void)
{
    puts("unloaded");
}

int accumulate(int value)
{
    return total += value * ++calls;
}
