#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stdbool.h>

struct record {
    char tag;
    int count;
    short small;
    double weight;
    char name[13];
};

union number {
    char byte;
    int word;
    double real;
};

struct bits {
    unsigned a : 1, b : 5, : 3, c : 12;
    bool d : 1;
    long long e : 40;
};

static struct record make(char tag)
{
    struct record r;
    r.tag = tag;
    return r;
}

static int pass(int unused, struct record r, union number n)
{
    (void)unused;
    return r.tag + n.byte;
}

static float same(float x)
{
    return x;
}

int main(void)
{
    int never;
    float nor;
    struct record a = make('a'), b, *c = malloc(2 * sizeof *c);
    union number n;
    struct bits x, *y = malloc(sizeof *y);
    b = a;
    c[0] = b;
    memcpy(c + 1, c, sizeof *c);
    c = realloc(c, 400);
    n.byte = 1;
    int copy = never;
    (void)copy;
    same(nor);
    x.a = 1;
    x.c = 0xF7F;
    y->b = 3;
    y->d = true;
    y->e = -2;
    strcpy(b.name, "Ada");
    FILE *file = tmpfile();
    fwrite(&b, sizeof b, 1, file);
    fclose(file);
    printf("%d %d %d %d %lld\n", pass(never, c[1], n), x.a + x.c, y->b, y->d, (long long)y->e);
    free(c);
    free(y);
}
