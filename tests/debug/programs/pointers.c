/* Prints where its variables are, as NAME=ADDRESS, and then calls look() for GDB to stop in. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define SHOW(variable) printf(#variable "=%p\n", (void *)&(variable))

struct pair {
    char tag;
    int halves[2];
    unsigned small : 3;
    int negative : 4;
};

int table[10];
static struct pair fixed = {'f', {1, 2}, 5, -2};
static int *escaped;

static void look(void)
{
    fflush(stdout);
}

static void leave_a_pointer(void)
{
    int deep[200];
    deep[0] = 20;
    escaped = deep; /* NOLINT: it is meant to dangle */
}

static void handler(int number)
{
    SHOW(number);
    look();
}

static int compare(const void *left, const void *right)
{
    static int comparisons;
    SHOW(left);
    SHOW(right);
    if (comparisons++ == 0)
        raise(SIGUSR1);
    return *(const int *)left - *(const int *)right;
}

static void point(int count, struct pair *whole, int *part)
{
    int sized[count];
    int *dangling = escaped, *global = &table[3], *null = NULL, *wild = (int *)0x12345678;
    struct pair *file_static = &fixed;
    const char *literal = "two\nlines";
    void (*function)(void) = look;
    char *block = malloc(24);
    char *mapped = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *kernel = (void *)0xC0100000;

    SHOW(count), SHOW(whole), SHOW(part), SHOW(sized), SHOW(dangling), SHOW(global), SHOW(null);
    SHOW(wild), SHOW(file_static), SHOW(literal), SHOW(function), SHOW(block), SHOW(mapped);
    SHOW(kernel);
    printf("saved ebp=%p\n", __builtin_frame_address(0));
    look();
    free(block);
}

int main(int argc, char **argv)
{
    struct pair pair = fixed;
    int numbers[2] = {2, 1};
    SHOW(argc), SHOW(argv), SHOW(pair), SHOW(numbers);
    leave_a_pointer();
    point(3, &pair, &pair.halves[1]);
    signal(SIGUSR1, handler);
    qsort(numbers, 2, sizeof numbers[0], compare);
    return 0;
}
