/* Why a struct can be larger than the sum of its members. */
#include <cutaway/lesson.h>

/* A double on i386 Linux needs a multiple of 4; on Windows and on x86-64, a multiple of 8. */
typedef double double8 __attribute__((aligned(8)));

struct tidy {
    char a;
    char b;
    int c;
    double d;
};

struct loose {
    char a;
    int b;
    double c;
    char d;
};

struct loose8 {
    char a;
    int b;
    double8 c;
    char d;
};

/* Fills each member with its own letter, so that any byte left as a dot is padding. */
#define DRAW(type)                                 \
    do {                                           \
        type sample;                               \
        memset(&sample, '.', sizeof sample);       \
        memset(&sample.a, 'a', sizeof sample.a);   \
        memset(&sample.b, 'b', sizeof sample.b);   \
        memset(&sample.c, 'c', sizeof sample.c);   \
        memset(&sample.d, 'd', sizeof sample.d);   \
        draw_bytes((char *)&sample, sizeof(type)); \
    } while (0)

static void draw_bytes(const char *bytes, size_t size)
{
    size_t padding = 0;
    printf("  offset ");
    for (size_t i = 0; i < size; i += 4)
        printf(" %-9zu", i);
    printf("\n  byte   ");
    for (size_t i = 0; i < size; i++) {
        printf("%s%c ", i % 4 == 0 ? "| " : "", bytes[i]);
        padding += bytes[i] == '.';
    }
    printf("|\n  %zu bytes: %zu of members, %zu of padding (the dots)\n", size, size - padding,
           padding);
}

int main(void)
{
    heading("struct { char a; char b; int c; double d; }");
    DRAW(struct tidy);
    printf("An int must start at a multiple of %zu, so there is padding before c.\n",
           _Alignof(int));

    heading("struct { char a; int b; double c; char d; }");
    DRAW(struct loose);
    printf("These are the same members, in another order. Padding at the end makes the size\n"
           "a multiple of %zu, so that the next struct in an array is aligned too.\n",
           _Alignof(struct loose));

    heading("The same struct, if a double must start at a multiple of 8");
    DRAW(struct loose8);
    printf("The struct has this size on Windows and on x86-64. On i386 Linux, a double in a\n"
           "struct only has to start at a multiple of %zu.\n",
           _Alignof(double));
    return 0;
}
