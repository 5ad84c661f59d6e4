/* Passes a nested function by address, for which gcc puts code on the stack. */
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static int twice(int (*volatile function)(int), int value)
{
    return function(function(value));
}

int main(int argc, char **argv)
{
    int add(int value)
    {
        return value + 20 * argc + !argv;
    }
    printf("%d\n", twice(add, 2));

    char line[200];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        if (strstr(line, "[stack]"))
            fputs(line, stdout);
}
