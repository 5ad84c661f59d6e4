/* Says where its parts are. It is linked in every way that the kernel must load. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#ifndef ALIGNMENT
#define ALIGNMENT 1
#endif

static int data = 5;
static char zeros[1 << 20];
static _Alignas(ALIGNMENT) char aligned = 1;
static __thread int own = 7;

int main(void)
{
    int sum = data + own + aligned;
    for (size_t i = 0; i < sizeof zeros; i++)
        sum += ((volatile char *)zeros)[i];
    void *start = sbrk(0), *small = malloc(10), *large = malloc(1 << 20);
    printf("sum %d, code %p, data %p, zeros %p, aligned %p, thread's %p, local %p\n", sum, main,
           &data, zeros, &aligned, &own, &sum);
    printf("break %p, blocks %p %p, puts %p\n", start, small, large, puts);
    printf("headers %#lx, entry %#lx, interpreter %#lx\n", getauxval(AT_PHDR), getauxval(AT_ENTRY),
           getauxval(AT_BASE));
    free(small);
    free(large);

    char line[200];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        printf("%.31s %s", line, strpbrk(line, "/[\n"));
}
