/* Threads that take things away from under each other. */
#include "tests/linux/threads.h"
#include "tests/hostile/hostile.h"

#include <asm/ldt.h>
#include <poll.h>
#include <sched.h>
#include <sys/uio.h>

static int ends[2];

static void *wait_for_ever(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void *multiply(void *unused)
{
    for (pthread_t thread;; sched_yield())
        try_to_start(&thread, multiply, NULL);
    return unused;
}

CASE(until_refused)
{
    pthread_t thread;
    int count = 1, error;
    while (!(error = try_to_start(&thread, wait_for_ever, NULL)))
        count++;
    CHECK(error == EAGAIN && count == 2048 - 1); /* init has the other one */
    FAILS(EAGAIN, fork());
}

CASE(bomb)
{
    pid_t child = SPAWN(multiply(NULL));
    usleep(300000);
    kill(child, SIGKILL);
    CHECK(status_of(child) == SIGKILL);
}

/* Each sleeps in a call that uses the arena, or the pipe, or both. */
static void *sleep_in_a_call(void *which)
{
    struct iovec piece = {ARENA, 32 * PAGE};
    switch ((int)which) {
    case 0:
        return (void *)read(ends[0], ARENA, PAGE);
    case 1:
        return (void *)readv(ends[0], memcpy(ARENA + 64, &piece, sizeof piece), 1);
    case 2:
        return (void *)futex(ARENA + 128, FUTEX_WAIT, 0, 0, NULL, 0);
    case 3:
        return (void *)poll(memcpy(ARENA + 192, &(struct pollfd){ends[0], POLLIN, 0}, 8), 1, -1);
    case 4:
        return (void *)nanosleep(&(struct timespec){0, 60000000}, (void *)ARENA);
    case 5:
        return (void *)read(open("/dev/zero", O_RDONLY), ARENA, 4 * MB);
    default:
        return (void *)open("fifo", O_RDONLY);
    }
}

static void take_all_away(int ending)
{
    mmap(ARENA, 4 * MB, RW, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK(pipe(ends) == 0 && mkfifo("fifo", 0600) == 0);
    for (int which = 0; which < 7; which++)
        start(sleep_in_a_call, (void *)which);
    usleep(1000);
    munmap(ARENA, 4 * MB);
    unlink("fifo");
    for (int number = 3; number < 10; number++)
        if (number != ends[1])
            close(number);
    if (ending == 0)
        write(ends[1], "xy", 2);
    close(ends[1]);
    if (ending == 1)
        execl("/bin/bare", "bare", NULL);
    if (ending == 2)
        raise(SIGKILL);
    nap();
    nap();
}

CASE(memory_and_files_taken_away)
{
    for (int ending = 0; ending < 4; ending++)
        status_of(SPAWN(close(1), take_all_away(ending)));
}

static void *do_anything(void *unused)
{
    for (pthread_t thread;;) {
        switch (random_below(40)) {
        case 0:
            _exit(0);
        case 1:
            execl("/bin/bare", "bare", NULL);
            break;
        case 2:
            kill(getpid(), RANDOM_ITEM(((int[]){SIGSTOP, SIGCONT, SIGTERM, SIGCHLD})));
            break;
        case 3 ... 6:
            syscall(SYS_set_robust_list, ARENA + random_below(PAGE), 12);
            syscall(SYS_set_tid_address, awkward_word());
            syscall(SYS_exit, 0);
            break;
        case 7 ... 8:
            if (vfork() == 0)
                _exit(0);
            break;
        case 9 ... 18:
            try_to_start(&thread, do_anything, NULL);
            break;
        case 19 ... 21:
            open("/proc/thread-self/status", O_RDONLY);
            pread(3 + random_below(4), ARENA + PAGE, 100, 0);
            break;
        case 22 ... 30:
            futex(ARENA + 2 * PAGE, random_below(11), random_below(2), 0, ARENA + 3 * PAGE, -1);
            break;
        default:
            sched_yield();
        }
    }
    return unused;
}

static void run_wild(int seed)
{
    random_seed(seed);
    close(1);
    uint32_t *words = (uint32_t *)map_at(0, 4, RW);
    for (int i = 0; i < PAGE / 4; i++)
        words[i] = random_below(4) ? (uint32_t)&words[random_below(PAGE / 4)] : awkward_word();
    for (int i = 0; i < 3; i++)
        start(do_anything, NULL);
    do_anything(NULL);
}

CASE(ending_in_any_order)
{
    exit_on_faults();
    for (int seed = 0; seed < 300; seed++)
        SACRIFICE(run_wild(seed));
}

/* The new thread's gs names the very segment that clone is asked to clear. */
CASE(a_thread_without_its_segment)
{
    struct user_desc cleared = {.entry_number = 6, .seg_not_present = 1, .read_exec_only = 1};
    SACRIFICE(syscall(SYS_clone, THREAD_FLAGS | CLONE_SETTLS, UNMAPPED, 0, &cleared, 0), nap());
}

static void *fill_memory(void *unused)
{
    for (;;)
        memset(mmap(NULL, MB, RW, ANONYMOUS, -1, 0), 1, MB);
    return unused;
}

CASE(memory_runs_out)
{
    pid_t child = SPAWN(start(fill_memory, NULL), start(fill_memory, NULL), wait_for_ever(NULL));
    CHECK(status_of(child) == SIGKILL);
}
