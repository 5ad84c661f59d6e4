/* A value of each kind, and the odd ones of each. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>

enum colour {
    BELOW = -1,
    RED,
    GREEN
};

enum flags {
    READ = 1,
    WRITE = 2
};

struct packed {
    int negative : 3;
    unsigned wide : 20;
    bool flag : 1;
    enum colour colour : 4;
    long long far : 40;
};

__attribute__((noinline)) static int leaf(int n, double x)
{
    volatile double kept = x;
    return n + (int)kept;
}

__attribute__((noinline)) int jumps(int n)
{
    return leaf(n + 1, n * 0.5);
}

int main(int argc, char **argv)
{
    volatile float floats[] = {0.1f, -0.0f, FLT_MAX, FLT_TRUE_MIN, INFINITY, NAN};
    volatile double doubles[] = {0.1, 1e16, 1e17, 1e-5, DBL_TRUE_MIN, -INFINITY};
    volatile long double longs[] = {0.1L, LDBL_MAX, LDBL_MIN, 100, 0, -2.5L};
    volatile double complex root = 1.5 + 2 * I;
    volatile enum colour colours[] = {BELOW, GREEN, 7};
    volatile enum flags both = READ | WRITE;
    volatile struct packed packed = {-2, 1000000, true, BELOW, -5000000000};
    volatile unsigned long long most = -1;
    volatile char letters[] = {'a', '\n', '\'', -56};
    int grid[argc + 1][argc + 2];
    grid[0][0] = jumps(argc);
    return grid[0][0] + !argv + !floats[0] + !doubles[0] + !longs[0] + !root + !colours[0] + !both +
           !packed.flag + !most + !letters[0];
}
