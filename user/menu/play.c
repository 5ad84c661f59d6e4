#define _GNU_SOURCE
#include "play.h"

#include <ctype.h>
#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "console.h"

#define STUDENT 1000
#define COULD_NOT_RUN 125
#define SIGNALLED 128

static volatile sig_atomic_t running, timed_out;

/* The path, user and environment are those of `cutaway run`, and so the addresses are too. */
static _Noreturn void become_program(char *path)
{
    launch.arguments[0] = path;
    console_restore_signals();
    if (chdir("/home") == 0 && setgid(STUDENT) == 0 && setuid(STUDENT) == 0)
        execve(path, launch.arguments, launch.environment);
    err(COULD_NOT_RUN, "%s", path);
}

/* What a program leaves running would write over the menu. */
static void end_stragglers(void)
{
    if (getpid() != 1)
        return;
    kill(-1, SIGKILL);
    while (wait(NULL) > 0)
        continue;
}

static void time_out(int number)
{
    (void)number;
    timed_out = true;
    kill(running, SIGKILL);
}

/* Zero cancels it. */
static void set_timeout(int milliseconds)
{
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000L}};
    signal(SIGALRM, time_out);
    setitimer(ITIMER_REAL, &timer, NULL);
}

/* Runs the program, and gives its status as waitpid does. */
static int run(char *path)
{
    pid_t child = fork();
    if (child == 0)
        become_program(path);
    if (child < 0) {
        warn("fork");
        return W_EXITCODE(COULD_NOT_RUN, 0);
    }
    running = child;
    timed_out = false;
    set_timeout(launch.timeout);
    int status = 0;
    /* Orphans come to this process too; and after Ctrl-Z, no shell would resume the program. */
    for (pid_t pid; (pid = waitpid(-1, &status, WUNTRACED)) > 0;) {
        if (WIFSTOPPED(status) && WSTOPSIG(status) == SIGTSTP)
            kill(pid, SIGCONT);
        else if (pid == child && WIFSTOPPED(status))
            kill(pid, SIGKILL);
        else if (pid == child)
            break;
    }
    set_timeout(0);
    end_stragglers();
    return status;
}

static enum verdict judge(const struct entry *entry, int status)
{
    bool signalled = WIFSIGNALED(status);
    int shell_status = signalled ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    bool intended = shell_status == entry->intended_status;

    printf("[%s ", entry->name);
    if (signalled && timed_out)
        printf("ran out of time");
    else if (signalled && sigabbrev_np(WTERMSIG(status)))
        printf("was ended by SIG%s", sigabbrev_np(WTERMSIG(status)));
    else
        printf("exited with status %d", shell_status);
    if (*entry->opening)
        printf(intended ? ", as intended" : ", which was not intended");
    printf("]\n");
    return intended ? AS_INTENDED : NOT_AS_INTENDED;
}

/* Asks until it gets one of the choices, or none. Gives what to say of it after the run. */
static const char *take_prediction(const struct entry *entry)
{
    for (char typed[20];;) {
        console_ask(entry->prompt, typed, sizeof typed);
        if (!*typed || !*entry->verdicts)
            return "";
        bool is_one_letter = strspn(typed + 1, "). ") == strlen(typed + 1);
        for (int i = 0; is_one_letter && entry->verdicts[i]; i++)
            if (tolower((unsigned char)*typed) == 'a' + i)
                return entry->verdicts[i];
    }
}

enum verdict play(const struct entry *entry, bool attended)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/home/%s", entry->name);

    if (*entry->opening)
        printf("%s\n", entry->opening);
    if (*entry->if_absent && access(path, F_OK) != 0) {
        printf("%s", entry->if_absent);
        return LEFT_OUT;
    }
    const char *of_prediction = "";
    if (attended && *entry->opening) {
        of_prediction = take_prediction(entry);
        printf(CLEAR_SCREEN);
    }

    enum paging paging = attended ? BY_SCREENFULS : NO_PAGING;
    console_use_lines(attended && *entry->opening ? BY_PARAGRAPHS : paging);
    int status = run(path);
    console_use_lines(paging);
    printf("\n");
    enum verdict verdict = judge(entry, status);
    if (verdict == AS_INTENDED && *entry->closing) {
        if (attended) {
            console_pause("Press Enter for the answer, and an exercise");
            printf(CLEAR_SCREEN);
        }
        printf("%s\n%s", of_prediction, entry->closing);
    }
    return verdict;
}
