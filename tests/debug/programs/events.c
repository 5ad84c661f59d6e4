/* Signals, exec and the terminal. Does what its first argument names. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static volatile int caught;
static volatile long long rounds;

static void handler(int number)
{
    caught = number;
}

static void signals(void)
{
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    printf("caught %d\n", caught);
}

static void round_done(void)
{
    rounds++;
}

static void loops(void)
{
    puts("looping");
    fflush(stdout);
    for (;;)
        round_done();
}

static void reads_keys(void)
{
    struct termios settings;
    tcgetattr(STDIN_FILENO, &settings);
    settings.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
    round_done();
    puts("press a key");
    printf("key %c\n", getchar());
}

static void child_crashes(int *nowhere)
{
    if (fork() == 0)
        *nowhere = 1; /* NOLINT: it is meant to crash */
    wait(NULL);
    round_done();
}

static double half(double whole)
{
    return whole / 2;
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "nothing";
    if (strcmp(what, "signal") == 0)
        signals();
    if (strcmp(what, "loop") == 0)
        loops();
    if (strcmp(what, "keys") == 0)
        reads_keys();
    if (strcmp(what, "child-crash") == 0)
        child_crashes(NULL);
    if (strcmp(what, "exec") == 0)
        execv(argv[2], argv + 2);
    close(-1);
    printf("did %s, errno %d, half %g\n", what, errno, half(5));
    return 0;
}
