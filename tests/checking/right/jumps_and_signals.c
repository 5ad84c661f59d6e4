#include <stdio.h>

#include <alloca.h>
#include <setjmp.h>
#include <signal.h>
static jmp_buf back;
static volatile int caught;

static void dive(int n)
{
    char room[40];
    snprintf(room, sizeof room, "%d", n);
    if (!n)
        longjmp(back, 1);
    dive(n - 1);
}

static void handle(int number, siginfo_t *info, void *context)
{
    int local[3] = {number, info->si_signo, !context};
    caught = local[0] + local[1] + local[2];
}

static int deep(int n)
{
    int pair[2] = {n, 1};
    return n ? deep(n - 1) + pair[1] : 0;
}

static int grow(int n)
{
    int sum = 0;
    for (int i = 1; i < n; i++) {
        int a[i], *b = alloca(i * sizeof *b);
        for (int k = 0; k < i; k++)
            a[k] = b[k] = k;
        sum += a[i - 1] + b[0];
    }
    return sum;
}

static int maybe(int x)
{
    if (x)
        return 1;
}

struct large {
    int words[100];
};

static int by_value(struct large l)
{
    return l.words[99];
}

int main(void)
{
    for (volatile int i = 0; i < 50; i++)
        if (!setjmp(back))
            dive(i);
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    maybe(0);
    struct large l = {{0}};
    for (int i = 0; i < 3000; i++)
        l.words[99] += deep(i % 7) + by_value(l) % 3;
    printf("%d %d %d %d %d\n", caught, deep(100000), grow(30), maybe(1), l.words[99]);
}
