/* Every way back into the program's own code that is not a plain return. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf escape;
static int comparisons;
static char large[1 << 22];

static int compare(const void *a, const void *b)
{
    comparisons++;
    return *(const int *)a - *(const int *)b;
}

static void on_signal(int number)
{
    printf("signal %d\n", number);
}

static void dive(int depth)
{
    if (depth == 0)
        longjmp(escape, 1);
    dive(depth - 1);
}

static void farewell(void)
{
    puts("farewell");
}

int main(void)
{
    int three[] = {3, 1, 2};
    atexit(farewell);
    qsort(three, 3, sizeof *three, compare);
    printf("%d comparisons\n", comparisons);
    memset(large, 1, sizeof large); /* millions of instructions */
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    if (!setjmp(escape))
        dive(2);
    return 3;
}
