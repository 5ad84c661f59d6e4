/* Does what its first argument names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void shared(const char *who)
{
    printf("%s ran\n", who);
    fflush(stdout);
}

static void forks(void)
{
    int status;
    if (fork() == 0) {
        shared("child");
        _exit(7);
    }
    wait(&status);
    printf("child's status %#x\n", status);
    shared("parent");
}

static void spawns(void)
{
    int status;
    if (vfork() == 0) /* NOLINT: vfork is what is tested */
        _exit(8);
    wait(&status);
    printf("child's status %#x\n", status);
    shared("parent");
}

static void crashes(int *nowhere)
{
    *nowhere = 1; /* NOLINT: it is meant to crash */
}

static void calls_null(void (*function)(void))
{
    function(); /* NOLINT: it is meant to crash */
}

static void smashes(const char *text)
{
    char small[4];
    memcpy(small, text, strlen(text));
    shared("smasher");
}

static int recurses(int depth, const int *outermost)
{
    return depth < 0 ? 0 : recurses(depth + 1, outermost) + 1;
}

static void spins(void)
{
    volatile int spinning = 1;
    shared("spinner");
    while (spinning)
        continue;
}

static void greets(void)
{
    char name[32];
    printf("name? ");
    fflush(stdout);
    while (fgets(name, sizeof name, stdin))
        printf("hello, %s", name);
    puts("no more names");
}

static void traps(void)
{
    int pid;
    __asm__ volatile("mov $20, %%eax; int $0x80; nop" : "=a"(pid));
    printf("pid %d\n", pid);
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "nothing";
    if (strcmp(what, "fork") == 0)
        forks();
    if (strcmp(what, "vfork") == 0)
        spawns();
    if (strcmp(what, "crash") == 0)
        crashes(NULL);
    if (strcmp(what, "call-null") == 0)
        calls_null(NULL);
    if (strcmp(what, "smash") == 0)
        smashes("AAAAAAAAAAAAAAAAAAAA");
    if (strcmp(what, "recurse") == 0)
        recurses(0, &argc);
    if (strcmp(what, "spin") == 0)
        spins();
    if (strcmp(what, "greet") == 0)
        greets();
    if (strcmp(what, "trap") == 0)
        traps();
    printf("did %s\n", what);
    return 3;
}
