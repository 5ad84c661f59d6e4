/* mistakes NAME: makes one mistake with the heap. A comment marks each line that a test expects. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN: the analyser rightly objects to all of this. */

static void release(void *pointer)
{
    free(pointer); /* release */
}

static void read_after_free(void)
{
    char *name = strdup("tomsk"); /* read_after_free allocated */
    release(name);                /* read_after_free freed */
    printf("%s!\n", name);        /* read_after_free stops */
}

static void write_after_realloc(void)
{
    int *numbers = calloc(4, sizeof(int)); /* write_after_realloc allocated */
    int *volatile stale = numbers;
    numbers = realloc(numbers, 8 * sizeof(int)); /* write_after_realloc freed */
    stale[1] = 5;                                /* write_after_realloc stops */
}

static void use_long_after_free(void)
{
    int *old = malloc(sizeof(int)); /* use_long_after_free allocated */
    release(old);                   /* use_long_after_free freed */
    for (int count = 0; count < 2000; count++)
        free(malloc(sizeof(int)));
    *old = 1; /* use_long_after_free stops */
}

static void overrun(void)
{
    int *cells = malloc(16); /* overrun allocated */
    for (int index = 0; index < 16; index++)
        cells[index] = -1; /* overrun stops */
    free(malloc(100));
    free(cells);
}

static void underrun(void)
{
    char *page = (malloc(8), malloc(4096)); /* underrun allocated */
    putchar(page[-1]);                      /* underrun stops */
}

static void off_by_one(void)
{
    const char *volatile text = "tomsk";
    char *copy = malloc(strlen(text)); /* off_by_one allocated */
    strcpy(copy, text);
    free(copy); /* off_by_one stops */
}

static void off_by_one_kept(void)
{
    char *volatile bytes = malloc(5); /* off_by_one_kept allocated */
    bytes[5] = 0;
}

static void free_twice(void)
{
    char *name = malloc(24); /* free_twice allocated */
    release(name);           /* free_twice freed */
    free(name);              /* free_twice stops */
}

static void free_inside(void)
{
    char *volatile text = calloc(1, 60); /* free_inside allocated */
    free(text + 3);                      /* free_inside stops */
}

static void free_local(void)
{
    char buffer[32] = "";
    char *volatile pointer = buffer + 1;
    free(pointer); /* free_local stops */
}

static void leak(void)
{
    for (int count = 0; count < 3; count++)
        puts(strdup("lost")); /* leak copies */
    free(malloc(10));
    printf("%d\n", malloc(100) != NULL); /* leak block */
}

static void tidy(void)
{
    FILE *file = fopen("/dev/null", "w");
    fprintf(file, "%f\n", 1.5);
    fclose(file);
    puts("tidy");
}

static void leave_abruptly(void)
{
    puts("buffered");
    _exit(0);
}

static void hoard(void)
{
    static int *blocks[9000];
    for (int index = 0; index < 9000; index++)
        *(blocks[index] = malloc(sizeof(int))) = index;
    long sum = 0;
    for (int index = 0; index < 9000; index++) {
        sum += *blocks[index];
        free(blocks[index]);
    }
    printf("%ld\n", sum);
}

/* NOLINTEND */

#define CASE(name) (strcmp(words[1], #name) == 0 && (name(), 1))

int main(int count, char **words)
{
    return !(count == 2 &&
             (CASE(read_after_free) || CASE(write_after_realloc) || CASE(use_long_after_free) ||
              CASE(overrun) || CASE(underrun) || CASE(off_by_one) || CASE(off_by_one_kept) ||
              CASE(free_twice) || CASE(free_inside) || CASE(free_local) || CASE(leak) ||
              CASE(tidy) || CASE(leave_abruptly) || CASE(hoard)));
}
