/* Threads: what they share, how they end, and which of them takes a signal. */
#include "tests/linux/threads.h"

#include <dirent.h>
#include <fenv.h>
#include <sched.h>
#include <semaphore.h>
#include <spawn.h>

static __thread int own = 7;
static volatile pid_t seen_tid, taker;
static int ends[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long total;

static void *look_around(void *argument)
{
    CHECK(own == 7 && fegetround() == FE_UPWARD);
    own = 8;
    errno = EDOM;
    fesetround(FE_DOWNWARD);
    seen_tid = gettid();
    CHECK(pipe(ends) == 0 && chdir("/dev") == 0);
    return argument;
}

CASE(what_is_shared)
{
    char folder[16];
    fesetround(FE_UPWARD);
    errno = 0;
    CHECK(join(start(look_around, &folder)) == &folder);
    CHECK(errno != EDOM && own == 7 && fegetround() == FE_UPWARD);
    SHOW(seen_tid - getpid());
    SHOW(write(ends[1], "x", 1));
    say("%s", getcwd(folder, sizeof folder));
    FAILS(ESRCH, tgkill(getpid(), seen_tid + 1000, 0));
}

static void *add(void *unused)
{
    for (int i = 0; i < 100000; i++) {
        pthread_mutex_lock(&lock);
        total++;
        if (i % 1000 == 0)
            sched_yield();
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

CASE(a_mutex_excludes)
{
    pthread_t threads[8];
    for (int i = 0; i < 8; i++)
        threads[i] = start(add, NULL);
    for (int i = 0; i < 8; i++)
        join(threads[i]);
    CHECK(total == 800000);
}

static void *spin(void *unused)
{
    for (;;)
        ASM("");
    return unused;
}

static void *read_pipe(void *unused)
{
    char byte;
    SHOW(read(ends[0], &byte, 1));
    return unused;
}

static void *exit_soon(void *status)
{
    nap();
    _exit((int)status);
}

static void *die_soon(void *number)
{
    nap();
    raise((int)number);
    return NULL;
}

static void *say_soon(void *words)
{
    nap();
    say("%s", (char *)words);
    return NULL;
}

CASE(endings)
{
    CHECK(pipe(ends) == 0);
    IN_CHILD(start(spin, NULL), start(read_pipe, NULL), nap(), exit(3));
    IN_CHILD(start(spin, NULL), join(start(exit_soon, (void *)4)));
    IN_CHILD(start(spin, NULL), join(start(die_soon, (void *)SIGTERM)));
    IN_CHILD(start(say_soon, "after the first thread"), pthread_exit(NULL));
    IN_CHILD(start(exit_soon, (void *)5), syscall(SYS_exit, 6));
}

static void *fork_here(void *unused)
{
    IN_CHILD(CHECK(gettid() == getpid() && own == 7), say("%s", status_line("Threads:")),
             join(start(say_soon, "a thread of the child")));
    pid_t child;
    char *words[] = {"echo-start", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    CHECK(posix_spawn(&child, "/bin/echo-start", &actions, NULL, words, NULL) == 0);
    show_ending(child);
    return unused;
}

CASE(fork_from_a_thread)
{
    start(spin, NULL);
    join(start(fork_here, NULL));
}

static void *exec_here(void *unused)
{
    nap();
    execl("/proc/self/exe", "threads", "exec_from_a_thread", "again", NULL);
    return unused;
}

CASE(exec_from_a_thread)
{
    if (extra_words[0]) {
        CHECK(gettid() == getpid());
        say("%s", status_line("Threads:"));
        exit(9);
    }
    CHECK(pipe(ends) == 0);
    IN_CHILD(start(spin, NULL), start(read_pipe, NULL), join(start(exec_here, NULL)));
    IN_CHILD(start(exec_here, NULL), start(exec_here, NULL), pause());
}

static void note_taker(int number)
{
    (void)number;
    taker = gettid();
}

static void *accept_usr1(void *unused)
{
    seen_tid = gettid();
    set_blocked(SIGUSR1, false);
    while (!taker)
        nap();
    return unused;
}

static void *wait_for_usr1(void *unused)
{
    sigset_t set;
    siginfo_t info;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    SHOW(sigwaitinfo(&set, &info));
    SHOW(info.si_code);
    SHOW(info.si_code == SI_QUEUE ? info.si_value.sival_int : 0);
    return unused;
}

static void *show_pending(void *unused)
{
    sigset_t set;
    sigpending(&set);
    SHOW(sigismember(&set, SIGUSR1));
    return unused;
}

CASE(who_takes_a_signal)
{
    signal(SIGUSR1, note_taker);
    pthread_t thread = start(accept_usr1, NULL);
    nap();
    kill(getpid(), SIGUSR1);
    join(thread);
    CHECK(taker == getpid());

    set_blocked(SIGUSR1, true);
    taker = 0;
    kill(getpid(), SIGUSR1);
    join(start(show_pending, NULL));
    join(start(accept_usr1, NULL));
    CHECK(taker == seen_tid);

    thread = start(wait_for_usr1, NULL);
    nap();
    kill(getpid(), SIGUSR1);
    join(thread);
    thread = start(wait_for_usr1, NULL);
    pthread_sigqueue(thread, SIGUSR1, (union sigval){.sival_int = 5});
    join(thread);

    raise(SIGUSR1);
    join(start(show_pending, NULL));
    show_pending(NULL);
}

static void *write_pipe(void *unused)
{
    seen_tid = gettid();
    SHOW(write(ends[1], "x", 1));
    return unused;
}

CASE(signals_for_one_thread)
{
    CHECK(pipe(ends) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_taker}, NULL);
    pthread_t thread = start(read_pipe, NULL);
    nap();
    pthread_kill(thread, SIGUSR1);
    join(thread);
    CHECK(taker && taker != getpid());

    signal(SIGPIPE, note_taker);
    close(ends[0]);
    join(start(write_pipe, NULL));
    CHECK(taker == seen_tid);
}

static void *count_up(void *counter)
{
    for (;;)
        ++*(volatile unsigned *)counter;
    return NULL;
}

CASE(all_stop_and_continue)
{
    volatile unsigned *counts = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status;
    pid_t child = SPAWN(start(count_up, (void *)counts), start(count_up, (void *)counts), pause());
    while (!*counts)
        nap();
    kill(child, SIGSTOP);
    CHECK(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    unsigned before = *counts;
    nap();
    CHECK(*counts == before);
    kill(child, SIGCONT);
    while (*counts == before)
        nap();
    kill(child, SIGSTOP);
    nap();
    kill(child, SIGKILL);
    show_ending(child);
}

static void clean_up(void *unused)
{
    (void)unused;
    __sync_fetch_and_add(&total, 1);
}

static void *wait_to_be_cancelled(void *is_busy)
{
    pthread_cleanup_push(clean_up, NULL);
    if (is_busy) {
        pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
        spin(NULL);
    }
    pause();
    pthread_cleanup_pop(false);
    return NULL;
}

CASE(cancellation)
{
    pthread_t threads[100];
    for (int i = 0; i < 100; i++)
        threads[i] = start(wait_to_be_cancelled, (void *)(i == 99));
    nap();
    for (int i = 0; i < 100; i++)
        CHECK(pthread_cancel(threads[i]) == 0);
    for (int i = 0; i < 100; i++)
        CHECK(join(threads[i]) == PTHREAD_CANCELED);
    CHECK(total == 100);
}

static void *hold(void *mutex)
{
    pthread_mutex_lock(mutex);
    nap();
    nap();
    return NULL;
}

CASE(robust_mutexes)
{
    pthread_mutex_t *mutex = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(mutex, &kind);
    for (int round = 0; round < 3; round++) {
        if (round == 0)
            start(hold, mutex);
        else
            SPAWN(hold(mutex), round == 1 ? raise(SIGKILL) : exec_here(NULL) != NULL);
        nap();
        CHECK(pthread_mutex_lock(mutex) == EOWNERDEAD);
        CHECK(pthread_mutex_consistent(mutex) == 0 && pthread_mutex_unlock(mutex) == 0);
    }
    while (wait(NULL) > 0)
        continue;
}

CASE(closing_under_a_reader)
{
    CHECK(pipe(ends) == 0);
    pthread_t thread = start(read_pipe, NULL);
    nap();
    close(ends[0]);
    SHOW(write(ends[1], "x", 1));
    join(thread);
}

static int count_tasks(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static void *show_own_name(void *unused)
{
    read_pipe(NULL);
    say("%s", text_of("/proc/thread-self/comm"));
    return unused;
}

CASE(in_proc)
{
    char name[16];
    CHECK(pipe(ends) == 0);
    pthread_t thread = start(show_own_name, NULL);
    struct stat facts;
    SHOW(stat("/proc/self/task", &facts) + facts.st_nlink);
    SHOW(count_tasks());
    say("%s", status_line("Threads:"));
    CHECK(pthread_getname_np(thread, name, sizeof name) == 0);
    say("%s", name);
    SHOW(pthread_setname_np(thread, "reader"));
    say("%s", text_of("/proc/self/comm"));
    CHECK(write(ends[1], "x", 1) == 1);
    join(thread);
    nap();
    SHOW(count_tasks());
}

CASE(cpu_time)
{
    clockid_t clock;
    CHECK(pthread_getcpuclockid(start(spin, NULL), &clock) == 0);
    usleep(100000);
    CHECK(nanoseconds(clock) > 50000000 && nanoseconds(CLOCK_PROCESS_CPUTIME_ID) > 50000000);
    CHECK(nanoseconds(CLOCK_THREAD_CPUTIME_ID) < 50000000);
}

CASE(scheduling)
{
    int policy;
    struct sched_param priority;
    SHOW(pthread_getschedparam(pthread_self(), &policy, &priority) + policy);
    SHOW(pthread_setschedparam(pthread_self(), SCHED_OTHER, &priority));
    SHOW(pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority));
    SHOW(pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){5}));
    SHOW(sched_get_priority_max(SCHED_RR));
    SHOW(sched_get_priority_min(77));
    SHOW(sched_getcpu());
    SHOW(sched_setaffinity(0, 4, (cpu_set_t *)&(int){2}));
    SHOW(sched_setaffinity(0, 4, (cpu_set_t *)&(int){3}));
}

CASE(refusals)
{
    pthread_t thread;
    SHOW(syscall(SYS_clone, CLONE_THREAD | CLONE_VM, 0, 0, 0, 0));
    SHOW(syscall(SYS_clone, CLONE_SIGHAND, 0, 0, 0, 0));
    SHOW(syscall(SYS_clone, THREAD_FLAGS | CLONE_SETTLS, 0, 0, UNMAPPED, 0));
    SHOW(syscall(SYS_set_robust_list, 0, 13));
    set_limit(RLIMIT_NPROC, 1);
    CHECK(pthread_create(&thread, NULL, spin, NULL) == EAGAIN);
}
