#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct text {
    int length;
    char bytes[];
};

struct old {
    int length;
    char bytes[1];
};

char *strcpy(char *to, const char *from)
{
    char *start = to;
    while ((*to++ = *from++))
        continue;
    return start;
}

static char *kept;

int main(void)
{
    struct text *t = malloc(sizeof *t + 9);
    struct old *o = malloc(sizeof *o + 9);
    strcpy(t->bytes, "flexible");
    sprintf(o->bytes, "%s", t->bytes);
    o->bytes[7] = 'E';
    unsigned long long wide = 0xFFFFFFFFu;
    int a[4] = {1, 2, 3, 4}, sum = 0, bit;
    for (int *p = a; p < &a[4]; p++)
        sum += *p, wide += wide;
    __asm__("movl $5, %0" : "=m"(bit));
    kept = malloc(1 << 26);
    kept[1 << 25] = 1;
    printf("%s %d %llu %d %d\n", o->bytes, sum, wide, bit, malloc(-1) == NULL);
    free(t);
    free(o);
    free(kept);
}
