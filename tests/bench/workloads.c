/* Runs the workload that its argument names, and prints its milliseconds and the KB that it held.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <time.h>

#define SIDE 200

struct node {
    unsigned key;
    struct node *below[2];
};

static void *kept; /* so that the memory is still held at the end */

static unsigned fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static unsigned calls(void)
{
    return fibonacci(32);
}

static unsigned sieve(void)
{
    const int size = 8000000;
    unsigned primes = 0;
    char *is_composite = kept = calloc(size, 1);
    for (int i = 2; i < size; i++) {
        primes += !is_composite[i];
        for (int k = 2 * i; !is_composite[i] && k < size; k += i)
            is_composite[k] = 1;
    }
    return primes;
}

static unsigned matrix(void)
{
    static int a[SIDE][SIDE], product[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        a[i / SIDE][i % SIDE] = i % 7;
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            for (int k = 0; k < SIDE; k++)
                product[i][j] += a[i][k] * a[k][j];
    return product[1][2];
}

static unsigned tree(void)
{
    unsigned key = 1;
    for (int i = 0; i < 300000; i++) {
        struct node **link = (struct node **)&kept;
        for (key = key * 1664525 + 1013904223; *link;)
            link = &(*link)->below[key > (*link)->key];
        *link = malloc(sizeof **link);
        **link = (struct node){.key = key};
    }
    return key;
}

static int is_palindrome(int n)
{
    char digits[16], backward[16];
    int length = sprintf(digits, "%d", n);
    for (int i = 0; i < length; i++)
        backward[i] = digits[length - 1 - i];
    backward[length] = '\0';
    return strcmp(digits, backward) == 0;
}

static unsigned strings(void)
{
    unsigned count = 0;
    for (int n = 0; n < 200000; n++)
        count += is_palindrome(n);
    return count;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        unsigned (*run)(void);
    } workloads[] = {{"calls", calls},
                     {"sieve", sieve},
                     {"matrix", matrix},
                     {"tree", tree},
                     {"strings", strings}};
    for (size_t i = 0; argc > 1 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        struct timespec start, end;
        struct sysinfo machine;
        clock_gettime(CLOCK_MONOTONIC, &start);
        unsigned result = workloads[i].run();
        clock_gettime(CLOCK_MONOTONIC, &end);
        sysinfo(&machine);
        printf("%u %ld %lu\n", result,
               (end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000,
               (machine.totalram - machine.freeram) / 1024 * machine.mem_unit);
    }
}
