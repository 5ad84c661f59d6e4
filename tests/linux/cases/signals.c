/* Sending, blocking, queueing and handling signals. */
#include "tests/linux/case.h"

#include <poll.h>
#include <sys/select.h>
#include <ucontext.h>

static char stack_bytes[32 * 1024];

static unsigned long long blocked_now(void)
{
    unsigned long long mask;
    CHECK(syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &mask, 8) == 0);
    return mask;
}

static void describe(int number, siginfo_t *info, void *context)
{
    say("signal %d, code %d, from self %d, uid %d, value %d, blocked %llx, was %lx", number,
        info->si_code, info->si_pid == getpid(), info->si_uid, info->si_value.sival_int,
        blocked_now(), ((ucontext_t *)context)->uc_sigmask.__val[0]);
}

CASE(default_actions)
{
    for (int number = 1; number <= 64; number++) {
        int status;
        pid_t child = SPAWN(setpgid(0, 0), kill(getpid(), number));
        CHECK(waitpid(child, &status, WUNTRACED) == child);
        say("%d: status %#x", number, status);
        if (WIFSTOPPED(status))
            CHECK(kill(child, SIGKILL) == 0 && status_of(child) == SIGKILL);
    }
}

CASE(errors)
{
    sigset_t set;
    FAILS(EINVAL, signal(SIGKILL, SIG_IGN));
    FAILS(EINVAL, signal(SIGSTOP, SIG_DFL));
    CHECK(sigaction(SIGKILL, NULL, &(struct sigaction){0}) == 0);
    FAILS(EINVAL, syscall(SYS_rt_sigaction, 0, NULL, NULL, 8));
    FAILS(EINVAL, syscall(SYS_rt_sigaction, 65, NULL, NULL, 8));
    FAILS(EINVAL, syscall(SYS_rt_sigaction, SIGINT, NULL, NULL, 4));
    FAILS(EFAULT, syscall(SYS_rt_sigaction, SIGINT, UNMAPPED, NULL, 8));
    FAILS(EFAULT, syscall(SYS_rt_sigaction, SIGINT, NULL, UNMAPPED, 8));
    FAILS(EINVAL, kill(getpid(), 65));
    FAILS(EINVAL, kill(getpid(), -1));
    FAILS(ESRCH, kill(30000, SIGTERM));
    SHOW(kill(30000, 65));
    SHOW(kill(INT_MIN, 0));
    SHOW(tgkill(getpid(), 0, 0));
    SHOW(tgkill(1, getpid(), 0));
    SHOW(sigqueue(30000, SIGUSR1, (union sigval){0}));
    sigfillset(&set);
    FAILS(EINVAL, sigprocmask(7, &set, NULL));
    SHOW(sigprocmask(7, NULL, &set));
    SHOW(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &(uint64_t){-1}, NULL, 8));
    say("%llx", blocked_now());
}

CASE(init_takes_only_what_it_handles)
{
    SHOW(kill(1, SIGTERM));
    SHOW(kill(1, SIGKILL));
    SHOW(kill(1, SIGSTOP));
    usleep(50000);
}

CASE(senders)
{
    handle(SIGUSR1, describe, 0);
    handle(SIGALRM, describe, 0);
    handle(SIGPIPE, describe, 0);
    kill(getpid(), SIGUSR1);
    kill(0, SIGUSR1);
    raise(SIGUSR1);
    sigqueue(getpid(), SIGUSR1, (union sigval){77});
    IN_CHILD(kill(getppid(), SIGUSR1));
    ualarm(1000, 0);
    pause();
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    FAILS(EPIPE, write(ends[1], "x", 1));
}

CASE(action_flags)
{
    struct sigaction action = {.sa_sigaction = describe, .sa_flags = SA_SIGINFO | SA_NODEFER}, old;
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGKILL);
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    action.sa_flags = SA_SIGINFO | SA_RESETHAND | 0x400;
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &old);
    say("%p, flags %#x, mask %lx", old.sa_handler, old.sa_flags, old.sa_mask.__val[0]);
    CHECK(blocked_now() == 0);
}

static void note_plainly(int number)
{
    say("signal %d, blocked %llx", number, blocked_now());
}

CASE(original_calls)
{
    uint32_t set = 1 << (SIGINT - 1), old;
    set_blocked(40, true);
    SHOW(syscall(SYS_sigprocmask, SIG_SETMASK, &set, &old));
    SHOW(syscall(SYS_signal, SIGUSR1, note_plainly));
    raise(SIGUSR1);
    SHOW(syscall(SYS_signal, SIGUSR1, SIG_IGN));
    FAILS(EINVAL, syscall(SYS_signal, SIGKILL, SIG_IGN));
    SHOW(syscall(SYS_getuid));
}

CASE(order_and_queueing)
{
    const int numbers[] = {40, SIGTERM, 39, SIGUSR1, SIGSEGV, 40, SIGHUP, SIGUSR1, 39, SIGSYS};
    sigset_t all, pending;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        handle(numbers[i], describe, 0);
        sigqueue(getpid(), numbers[i], (union sigval){i});
    }
    sigpending(&pending);
    say("pending %lx %lx", pending.__val[0], pending.__val[1]);
    sigprocmask(SIG_UNBLOCK, &all, NULL);
}

CASE(ignoring_discards)
{
    sigset_t pending;
    set_blocked(SIGUSR1, true);
    set_blocked(SIGCHLD, true);
    set_blocked(SIGUSR2, true);
    signal(SIGUSR2, SIG_IGN);
    raise(SIGUSR1), raise(SIGUSR2), raise(SIGCHLD);
    SHOW(sigpending(&pending), pending.__val[0]);
    signal(SIGUSR1, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    SHOW(sigpending(&pending), pending.__val[0]);
    handle(SIGUSR2, describe, 0);
    set_blocked(SIGUSR2, false);
}

CASE(waiting_for_signals)
{
    sigset_t set, none;
    siginfo_t info;
    sigemptyset(&none);
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    handle(SIGUSR1, describe, SA_RESTART);
    set_blocked(SIGUSR1, true);
    raise(SIGUSR1);
    FAILS(EINTR, sigsuspend(&none));
    raise(SIGUSR1);
    FAILS(EINTR, ppoll(NULL, 0, NULL, &none));
    raise(SIGUSR1);
    FAILS(EINTR, pselect(0, NULL, NULL, NULL, NULL, &none));
    say("%llx", blocked_now());
    FAILS(EAGAIN, sigtimedwait(&set, &info, &(struct timespec){0, 1000000}));
    FAILS(EINVAL, sigtimedwait(&set, &info, &(struct timespec){0, -1}));
    SPAWN(usleep(20000), sigqueue(getppid(), SIGUSR1, (union sigval){5}));
    CHECK(sigwaitinfo(&set, &info) == SIGUSR1 && info.si_value.sival_int == 5);
}

static int pipe_ends[2];

static void feed_pipe(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    CHECK(write(pipe_ends[1], "x", 1) == 1);
}

CASE(interrupted_calls)
{
    char byte;
    for (int flags = 0; flags <= SA_RESTART; flags += SA_RESTART) {
        CHECK(pipe(pipe_ends) == 0);
        handle(SIGALRM, feed_pipe, flags);
        SHOW(ualarm(9000, 0), read(pipe_ends[0], &byte, 1));
        SHOW(ualarm(9000, 0), pause());
        SHOW(ualarm(9000, 0), poll(NULL, 0, 1000));
        SHOW(ualarm(9000, 0), select(0, NULL, NULL, NULL, NULL));
        SHOW(ualarm(9000, 0), sleep(3));
        pid_t child = SPAWN(usleep(100000));
        SHOW(ualarm(9000, 0), waitpid(child, NULL, 0) == child ? 0 : -1);
    }
}

CASE(stopping_does_not_disturb_a_sleep)
{
    long long start = nanoseconds(CLOCK_MONOTONIC);
    pid_t child = SPAWN(SHOW(usleep(1000000)), SHOW(poll(NULL, 0, 1000)));
    for (int i = 0; i < 6; i++) {
        usleep(200000);
        kill(child, SIGSTOP);
        usleep(90000);
        kill(child, SIGCONT);
    }
    show_ending(child);
    SHOW((nanoseconds(CLOCK_MONOTONIC) - start) / 200000000);
}

static void describe_stack(int number, siginfo_t *info, void *context)
{
    stack_t now, *saved = &((ucontext_t *)context)->uc_stack;
    char *here = __builtin_frame_address(0);
    (void)info;
    sigaltstack(NULL, &now);
    say("on it %d, flags %#x, saved flags %#x, saved size %zu",
        here > stack_bytes && here < stack_bytes + sizeof stack_bytes, now.ss_flags,
        saved->ss_flags, saved->ss_size);
    SHOW(sigaltstack(&(stack_t){stack_bytes, 0, sizeof stack_bytes}, NULL));
    if (number == SIGUSR1)
        raise(SIGUSR2);
}

CASE(alternate_stack)
{
    stack_t old;
    SHOW(sigaltstack(NULL, &old), old.ss_flags);
    FAILS(ENOMEM, syscall(SYS_sigaltstack, &(stack_t){stack_bytes, 0, 100}, NULL));
    FAILS(EINVAL, sigaltstack(&(stack_t){stack_bytes, 4, sizeof stack_bytes}, NULL));
    handle(SIGUSR1, describe_stack, SA_ONSTACK);
    handle(SIGUSR2, describe_stack, 0);
    raise(SIGUSR1);
    SHOW(sigaltstack(&(stack_t){stack_bytes, 0, sizeof stack_bytes}, &old), old.ss_flags);
    raise(SIGUSR2);
    raise(SIGUSR1);
    IN_CHILD(raise(SIGUSR1));
    SHOW(sigaltstack(&(stack_t){stack_bytes, SS_DISABLE, 1}, &old), old.ss_size);
    SHOW(sigaltstack(NULL, &old), old.ss_size);
}

static ucontext_t main_context, side_context;

static void side(void)
{
    raise(SIGUSR1);
    swapcontext(&side_context, &main_context);
    say("side again");
}

CASE(coroutines)
{
    handle(SIGUSR1, describe, 0);
    getcontext(&side_context);
    side_context.uc_stack = (stack_t){map_at(0, 8, RW), 0, 8 * PAGE};
    side_context.uc_link = &main_context;
    sigaddset(&side_context.uc_sigmask, SIGINT);
    makecontext(&side_context, side, 0);
    swapcontext(&main_context, &side_context);
    say("main, blocked %llx", blocked_now());
    swapcontext(&main_context, &side_context);
}
