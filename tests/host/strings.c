/* lib/string.c, compiled under other names, against the host's C library. */
#include <string.h>

#include "check.h"

__typeof__(memcpy) our_memcpy, our_memmove;
__typeof__(memset) our_memset;
__typeof__(memcmp) our_memcmp;
__typeof__(strlen) our_strlen;
__typeof__(strnlen) our_strnlen;
__typeof__(strcspn) our_strcspn;
__typeof__(strcmp) our_strcmp;

#define SIZE 200

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

int main(int argc, char **argv)
{
    seed_from(argc, argv);
    for (int step = 0; step < 5000; step++) {
        char source[SIZE] = {0}, ours[SIZE], theirs[SIZE];
        for (size_t i = 0; i + 1 < SIZE; i++)
            source[i] = ours[i] = theirs[i] = "aaaaaaaaaaab\xE9"[random_below(14)];
        ours[SIZE - 1] = theirs[SIZE - 1] = 0;
        size_t size = random_below(SIZE / 2), to = random_below(SIZE / 2),
               from = random_below(SIZE / 2);
        const char *left = source + to, *right = source + from;

        CHECK(our_memmove(ours + to, ours + from, size) == ours + to);
        memmove(theirs + to, theirs + from, size);
        CHECK(our_memset(ours + from, step, size / 3) == ours + from);
        memset(theirs + from, step, size / 3);
        CHECK(our_memcpy(ours + size, right, to / 2) == ours + size);
        memcpy(theirs + size, right, to / 2);
        CHECK(memcmp(ours, theirs, SIZE) == 0);

        CHECK(sign(our_memcmp(left, right, size % 8)) == sign(memcmp(left, right, size % 8)));
        CHECK(sign(our_strcmp(left, right)) == sign(strcmp(left, right)));
        CHECK(our_strlen(left) == strlen(left));
        CHECK(our_strnlen(left, size % 16) == strnlen(left, size % 16));
        CHECK(our_strcspn(left, "b\xE9") == strcspn(left, "b\xE9"));
    }
}
