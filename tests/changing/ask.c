/* Asks planted.c for the bug whose number is the argument. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void ask(int bug, int *answer)
{
    syscall(500, bug, answer); /* [call] */
}

int main(int argc, char **argv)
{
    int answer = 0;
    fputs("asking\n", stderr);
    ask(argc > 1 ? atoi(argv[1]) : 0, &answer);
    printf("%d\n", answer);
}
