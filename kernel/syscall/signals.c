/* The calls that send, catch, block and wait for signals. */
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/syscall/time.h"

#define SIGINFO_SIZE 128
#define KNOWN_FLAGS                                                                    \
    (SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | \
     SA_RESETHAND | SA_RESTORER)

static bool is_signal(int number)
{
    return number >= 1 && number <= LAST_SIGNAL;
}

int signal_set_from_user(signal_set *set, vaddr_t address, size_t size)
{
    return size != sizeof *set ? -EINVAL : copy_from_user(set, address, sizeof *set);
}

static int set_action(int number, struct signal_action action)
{
    if (SIGNAL_BIT(number) & UNBLOCKABLE)
        return -EINVAL;
    action.flags &= KNOWN_FLAGS;
    action.mask &= ~UNBLOCKABLE;
    current_process->signals.actions[number] = action;
    if (signal_is_ignored(current_process, number))
        signal_discard(current_process, SIGNAL_BIT(number));
    return 0;
}

long sys_rt_sigaction(int number, vaddr_t wanted, vaddr_t old, size_t set_size)
{
    struct signal_action action;
    if (set_size != sizeof(signal_set))
        return -EINVAL;
    if (wanted && copy_from_user(&action, wanted, sizeof action))
        return -EFAULT;
    if (!is_signal(number))
        return -EINVAL;
    struct signal_action previous = current_process->signals.actions[number];
    int error = wanted ? set_action(number, action) : 0;
    return error || !old ? error : copy_to_user(old, &previous, sizeof previous);
}

/* The original call, which programs in assembly still use. */
long sys_signal(int number, vaddr_t handler)
{
    if (!is_signal(number))
        return -EINVAL;
    long previous = current_process->signals.actions[number].handler;
    struct signal_action action = {.handler = handler, .flags = SA_RESETHAND | SA_NODEFER};
    return set_action(number, action) ?: previous;
}

/* The program's sets have SIZE bytes; signals beyond those stay as they are. */
static int change_mask(int how, vaddr_t wanted, vaddr_t old, size_t size)
{
    signal_set previous = current_thread->signals.blocked, set = how == SIG_SETMASK ? previous : 0;
    if (wanted) {
        if (copy_from_user(&set, wanted, size))
            return -EFAULT;
        if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
            return -EINVAL;
        signal_set_mask(how == SIG_BLOCK     ? previous | set
                        : how == SIG_UNBLOCK ? previous & ~set
                                             : set);
    }
    return old ? copy_to_user(old, &previous, size) : 0;
}

long sys_rt_sigprocmask(int how, vaddr_t wanted, vaddr_t old, size_t set_size)
{
    return set_size == sizeof(signal_set) ? change_mask(how, wanted, old, set_size) : -EINVAL;
}

/* From when there were 32 signals. swapcontext uses it. */
long sys_sigprocmask(int how, vaddr_t wanted, vaddr_t old)
{
    return change_mask(how, wanted, old, sizeof(uint32_t));
}

long sys_rt_sigpending(vaddr_t result, size_t set_size)
{
    const struct thread_signals *own = &current_thread->signals;
    signal_set set = (current_process->signals.pending | own->pending) & own->blocked;
    return set_size > sizeof set ? -EINVAL : copy_to_user(result, &set, set_size);
}

long sys_sigaltstack(vaddr_t new, vaddr_t old)
{
    struct signal_stack stack, previous = signal_stack_get(current_thread->frame->esp);
    int error = 0;
    if (new)
        error = copy_from_user(&stack, new, sizeof stack)
                    ?: signal_stack_set(current_thread->frame->esp, stack);
    return error || !old ? error : copy_to_user(old, &previous, sizeof previous);
}

long sys_pause(void)
{
    while (sleep_on(NULL, NEVER) == 0)
        continue;
    return -ERESTARTNOHAND;
}

long sys_rt_sigsuspend(vaddr_t mask, size_t set_size)
{
    signal_set set;
    int error = signal_set_from_user(&set, mask, set_size);
    if (error)
        return error;
    signal_set_temporary_mask(set);
    return sys_pause();
}

static long wait_for_signal(vaddr_t set, vaddr_t result, vaddr_t timeout, size_t set_size,
                            enum time_format format)
{
    union {
        struct signal_info info;
        char whole[SIGINFO_SIZE];
    } taken = {.whole = {0}};
    signal_set wanted;
    nanoseconds_t deadline;
    int error = signal_set_from_user(&wanted, set, set_size)
                    ?: deadline_from_user(&deadline, timeout, format);

    current_thread->signals.awaited = error ? 0 : wanted & ~UNBLOCKABLE;
    while (!error && !signal_take(current_thread->signals.awaited, &taken.info))
        error = sleep_on(NULL, deadline);
    signal_pass_on(current_thread->signals.awaited); /* more may have come meanwhile */
    current_thread->signals.awaited = 0;
    if (error)
        return error == -ETIMEDOUT ? -EAGAIN : error == -ERESTARTSYS ? -EINTR : error;
    return result && copy_to_user(result, &taken, sizeof taken) ? -EFAULT : taken.info.number;
}

long sys_rt_sigtimedwait(vaddr_t set, vaddr_t result, vaddr_t timeout, size_t set_size)
{
    return wait_for_signal(set, result, timeout, set_size, TIMESPEC_32);
}

long sys_rt_sigtimedwait_time64(vaddr_t set, vaddr_t result, vaddr_t timeout, size_t set_size)
{
    return wait_for_signal(set, result, timeout, set_size, TIMESPEC_64);
}

/* With a THREAD, the signal is for that one alone. */
static int send(struct process *target, struct thread *thread, struct signal_info info)
{
    if (!target)
        return -ESRCH;
    if (info.number == 0)
        return 0; /* only asks whether the target exists */
    if (!is_signal(info.number))
        return -EINVAL;
    if (target->pid == INIT_PID && target != current_process &&
        target->signals.actions[info.number].handler == HANDLER_DEFAULT)
        return 0; /* others can send init only what it has asked for */
    return thread ? signal_send_to_thread(thread, info) : signal_send(target, info);
}

static bool is_addressed(const struct process *process, int pid)
{
    if (pid == -1)
        return process != current_process && process->pid != INIT_PID;
    return pid > 0 ? process->pid == pid : -process->group == (pid ?: -current_process->group);
}

long sys_kill(int pid, int number)
{
    int result = -ESRCH;
    const struct thread *thread = pid > 0 ? thread_find(pid) : NULL;
    if (thread) /* Linux takes any of its tids for the process */
        pid = thread->process->pid;
    for_each_process (process)
        if (is_addressed(process, pid))
            result = send(process, NULL, signal_from_current(number, SI_USER));
    return result == -EAGAIN ? 0 : result;
}

/* A PID of 0 stands for any process. */
static int send_to_thread(int pid, int tid, struct signal_info info)
{
    struct thread *thread = thread_find(tid);
    if (tid <= 0)
        return -EINVAL;
    if (!thread && (!pid || pid == tid) && process_find(tid))
        return 0; /* on Linux a first thread that has ended stays until its process goes */
    if (!thread || (pid && thread->process->pid != pid))
        return -ESRCH;
    return send(thread->process, thread, info);
}

long sys_tkill(int tid, int number)
{
    return send_to_thread(0, tid, signal_from_current(number, SI_TKILL));
}

long sys_tgkill(int pid, int tid, int number)
{
    return pid <= 0 ? -EINVAL : send_to_thread(pid, tid, signal_from_current(number, SI_TKILL));
}

static int info_from_user(struct signal_info *info, vaddr_t address, int number, int addressee)
{
    if (copy_from_user(info, address, sizeof *info))
        return -EFAULT;
    info->number = number;
    bool speaks_for_kernel = info->code >= 0 || info->code == SI_TKILL;
    return speaks_for_kernel && addressee != current_thread->tid ? -EPERM : 0;
}

long sys_rt_sigqueueinfo(int pid, int number, vaddr_t address)
{
    struct signal_info info;
    return info_from_user(&info, address, number, pid) ?: send(process_find(pid), NULL, info);
}

long sys_rt_tgsigqueueinfo(int pid, int tid, int number, vaddr_t address)
{
    struct signal_info info;
    if (pid <= 0 || tid <= 0)
        return -EINVAL;
    return info_from_user(&info, address, number, tid) ?: send_to_thread(pid, tid, info);
}
