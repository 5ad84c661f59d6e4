#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stop {
    int minute;
    int platform;
    struct stop *after;
};

static struct stop *make_stop(int minute)
{
    struct stop *s = malloc(sizeof *s);
    s->minute = minute;
    s->platform = 1;
    return s;
}

int main(void)
{
    char *title = strdup("night buses");
    puts(title);
    struct stop *first = make_stop(5);
    free(title);
    first->after = make_stop(20);
    for (struct stop *s = first; s; s = s->after) /* BLAME uninitialised */
        printf("%d\n", s->minute);                /* BLAME uninitialised */
    free(first->after);
    free(first);
    return 0;
}
