/* Prints what exec gave it, and what it kept from the program before. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static void print_strings(const char *title, char **strings)
{
    for (int i = 0; strings[i]; i++)
        if (i < 8)
            printf("%s[%d] at %p: %zu bytes: %.60s\n", title, i, strings[i], strlen(strings[i]),
                   strings[i]);
}

static void print_signals(void)
{
    sigset_t blocked, pending;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        if (action.sa_handler != SIG_DFL || sigismember(&blocked, number))
            printf("signal %d: handler %p, blocked %d, pending %d\n", number, action.sa_handler,
                   sigismember(&blocked, number), sigismember(&pending, number));
    }
}

int main(int argc, char **argv, char **environment)
{
    char executable[100] = "";
    readlink("/proc/self/exe", executable, sizeof executable - 1);
    printf("%s as %s, argc %d, argv at %p\n", executable, (char *)getauxval(AT_EXECFN), argc, argv);
    print_strings("argv", argv);
    print_strings("environment", environment);
    print_signals();
    for (int descriptor = 3; descriptor < 16; descriptor++)
        if (fcntl(descriptor, F_GETFD) >= 0)
            printf("descriptor %d is open\n", descriptor);
    printf("an alarm is set: %d\n", alarm(0) > 0);
}
