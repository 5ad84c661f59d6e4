/* fork, vfork, wait, and the scheduler. */
#include "tests/linux/case.h"

#include <sched.h>
#include <sys/time.h>

static void show_news(int type, pid_t id, int options)
{
    siginfo_t info = {.si_pid = -1};
    SHOW(waitid(type, id, &info, options));
    say("signal %d, code %d, status %d, has a pid %d", info.si_signo, info.si_code, info.si_status,
        info.si_pid > 0);
}

CASE(memory_is_copied)
{
    static int data = 1, zeros;
    int local = 1, *heap = calloc(1, sizeof *heap), ends[2];
    char byte;
    CHECK(heap && pipe(ends) == 0);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        CHECK(read(ends[0], &byte, 1) == 1 && getppid() == parent && getpid() == gettid());
        CHECK(data == 1 && zeros == 0 && local == 1 && *heap == 0);
        data = zeros = local = *heap = 3;
        _exit(local + 4);
    }
    data = zeros = local = *heap = 2;
    CHECK(write(ends[1], "x", 1) == 1);
    show_ending(child);
    CHECK(data == 2 && zeros == 2 && local == 2 && *heap == 2);
    free(heap);
}

CASE(written_pages_of_files_are_inherited)
{
    int file = make_file("file", PAGE);
    for (int flags = 0; flags <= MAP_NORESERVE; flags += MAP_NORESERVE) {
        char *view = mmap(NULL, PAGE, RW, MAP_PRIVATE | flags, file, 0);
        poke(view, 'z');
        CHECK(mprotect(view, PAGE, PROT_READ) == 0 &&
              status_of(SPAWN(_exit(peek(view)))) == 'z' << 8);
    }
}

CASE(copying_waits_for_a_write)
{
    memset(map_at(0, 150 * MB / PAGE, RW), 1, 150 * MB); /* more than half of RAM */
    IN_CHILD(IN_CHILD(poke(ARENA, 2), CHECK(peek(ARENA + 149 * MB) == 1)));
    IN_CHILD(CHECK(read(make_file("file", 1), ARENA, 1) == 1));
    CHECK(peek(ARENA) == 1);
}

CASE(what_a_child_inherits)
{
    int file = make_file("file", 10);
    sigset_t set;
    umask(077);
    set_blocked(SIGUSR1, true);
    raise(SIGUSR1);
    alarm(100);
    IN_CHILD(lseek(file, 4, SEEK_SET); close(file); SHOW(umask(0)); SHOW(alarm(0));
             SHOW(sigpending(&set), sigismember(&set, SIGUSR1));
             SHOW(sigprocmask(SIG_BLOCK, NULL, &set), sigismember(&set, SIGUSR1)); chdir("/"));
    CHECK(lseek(file, 0, SEEK_CUR) == 4 && umask(0) == 077 && access("file", F_OK) == 0);
}

CASE(buffered_output_is_doubled)
{
    printf("once\n");
    IN_CHILD(exit(0));
}

CASE(vfork_borrows_memory)
{
    static volatile int shared;
    pid_t child = vfork();
    if (child == 0) {
        shared = 1;
        map_at(0, 1, RW);
        usleep(1000);
        _exit(3);
    }
    CHECK(shared == 1 && peek(ARENA) == 0);
    show_ending(child);
    if ((child = vfork()) == 0)
        poke(NULL, 1);
    show_ending(child);
}

static int cloned(void *argument)
{
    return *(int *)argument += 1;
}

CASE(clone_with_a_stack)
{
    int value = 4;
    char *top = map_at(0, 4, RW) + 4 * PAGE;
    show_ending(clone(cloned, top, SIGCHLD, &value));
    show_ending(clone(cloned, top, CLONE_VM | CLONE_VFORK | SIGCHLD, &value));
    CHECK(value == 5);
}

CASE(wait_errors)
{
    FAILS(ECHILD, wait(NULL));
    FAILS(ECHILD, waitpid(1, NULL, WNOHANG));
    FAILS(EINVAL, waitpid(-1, NULL, 0x100));
    FAILS(EINVAL, waitid(P_ALL, 0, &(siginfo_t){0}, 0));
    FAILS(EINVAL, waitid(9, 0, &(siginfo_t){0}, WEXITED));
    SHOW(waitpid(INT_MIN, NULL, 0));
    SPAWN();
    FAILS(EFAULT, wait(UNMAPPED));
    SHOW(wait(NULL));
}

CASE(exit_statuses)
{
    IN_CHILD(_exit(0x1234));
    IN_CHILD(_exit(-1));
    IN_CHILD(syscall(SYS_exit, 9));
    IN_CHILD(abort());
    SHOW(status_of(SPAWN(poke(NULL, 0))));
    pid_t child = SPAWN(raise(SIGTERM));
    show_news(P_PID, child, WEXITED | WNOWAIT);
    SHOW(kill(child, 0));
    show_news(P_ALL, 0, WEXITED);
    FAILS(ESRCH, kill(child, 0));
}

CASE(stop_and_continue)
{
    int status;
    pid_t child = SPAWN(while (true) pause());
    CHECK(setpgid(child, child) == 0); /* to Linux, a group that init started is an orphan */
    CHECK(waitpid(child, &status, WNOHANG) == 0);
    show_news(P_PID, child, WEXITED | WNOHANG);
    kill(child, SIGSTOP);
    show_news(P_PID, child, WSTOPPED | WNOWAIT);
    SHOW(waitpid(child, &status, WUNTRACED) == child ? status : -1);
    CHECK(waitpid(child, &status, WUNTRACED | WNOHANG) == 0);
    kill(child, SIGCONT);
    SHOW(waitpid(child, &status, WCONTINUED) == child ? status : -1);
    kill(child, SIGTSTP);
    SHOW(waitpid(child, &status, WUNTRACED) == child ? status : -1);
    kill(child, SIGTERM);
    usleep(50000);
    CHECK(waitpid(child, &status, WNOHANG) == 0);
    kill(child, SIGCONT);
    show_ending(child);
}

static void show_child_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    say("signal %d, code %d, status %d, uid %d", number, info->si_code, info->si_status,
        info->si_uid);
}

CASE(child_signal)
{
    handle(SIGCHLD, show_child_signal, SA_RESTART);
    IN_CHILD(_exit(3));
    IN_CHILD(raise(SIGKILL));
    pid_t child = SPAWN(raise(SIGSTOP), sleep(1));
    waitpid(child, NULL, WUNTRACED);
    usleep(50000);
    kill(child, SIGCONT);
    show_ending(child);
}

CASE(ignored_children_leave_no_zombie)
{
    signal(SIGCHLD, SIG_IGN);
    pid_t child = SPAWN(usleep(50000));
    FAILS(ECHILD, wait(NULL));
    FAILS(ESRCH, kill(child, 0));
    handle(SIGCHLD, show_child_signal, SA_NOCLDWAIT | SA_RESTART);
    SPAWN(usleep(50000));
    FAILS(ECHILD, wait(NULL));
}

CASE(orphans_go_to_init)
{
    IN_CHILD(SPAWN(usleep(50000), SHOW(getppid())));
    usleep(200000);
    FAILS(ECHILD, wait(NULL));
}

CASE(groups_and_sessions)
{
    pid_t leader = SPAWN(pause()), member = SPAWN(pause()), other = SPAWN(pause());
    CHECK(setpgid(leader, 0) == 0 && setpgid(member, leader) == 0 && getpgid(member) == leader);
    FAILS(EPERM, setpgid(other, 30000));
    FAILS(EINVAL, setpgid(0, -1));
    FAILS(ESRCH, setpgid(1, 0));
    FAILS(ESRCH, getpgid(30000));
    FAILS(EPERM, setsid());
    CHECK(kill(-leader, SIGTERM) == 0 && waitpid(-leader, NULL, 0) > 0);
    CHECK(waitpid(-leader, NULL, 0) > 0 && waitpid(0, NULL, WNOHANG) == 0);
    FAILS(ESRCH, kill(-leader, 0));
    kill(other, SIGKILL);
    IN_CHILD(CHECK(setsid() == getpid() && getsid(0) == getpid() && getpgrp() == getpid());
             SHOW(setpgid(0, getppid())); SHOW(open("/dev/tty", O_RDWR)));
}

CASE(identity)
{
    uid_t ids[3];
    say("%d %d %d %d", getuid(), geteuid(), getgid(), getegid());
    SHOW(getresuid(&ids[0], &ids[1], &ids[2]) ?: (int)(ids[0] + ids[1] + ids[2]));
    SHOW(getgroups(0, NULL));
    SHOW(setuid(1000));
    SHOW(seteuid(1000));
    SHOW(setgid(1000));
    SHOW(setuid(0));
    SHOW(seteuid(1));
    SHOW(setreuid(-1, 0));
}

CASE(busy_processes_take_turns)
{
    volatile int *turn = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    while (*turn < 10)
        if (*turn % 2 == (child == 0))
            ++*turn;
    if (child == 0)
        _exit(0);
    show_ending(child);
    SHOW(sched_yield());
}

CASE(page_faults_are_counted)
{
    struct rusage before, after;
    map_at(0, 1000, RW);
    CHECK(getrusage(RUSAGE_SELF, &before) == 0);
    memset(ARENA, 1, 1000 * PAGE);
    CHECK(getrusage(RUSAGE_SELF, &after) == 0);
    SHOW((after.ru_minflt - before.ru_minflt) / 10);
    SHOW(after.ru_majflt - before.ru_majflt);
    munmap(ARENA, 1000 * PAGE);
    CHECK(getrusage(RUSAGE_SELF, &after) == 0);
    SHOW(after.ru_maxrss > 3800 && after.ru_maxrss < 6000);
    CHECK(wait4(SPAWN(memset(map_at(0, 3000, RW), 1, 3000 * PAGE)), NULL, 0, &after) > 0);
    SHOW(after.ru_minflt / 100);
    SHOW(after.ru_maxrss / 2000 == 6 || after.ru_maxrss / 2000 == 5);
    CHECK(getrusage(RUSAGE_CHILDREN, &after) == 0);
    SHOW(after.ru_minflt / 100);
    FAILS(EINVAL, getrusage(5, &after));
}
