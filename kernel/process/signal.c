/* Sending signals, and the queue where they wait. */
#include "kernel/process/process.h"
#include "lib/format.h"

#define IGNORED_BY_DEFAULT \
    (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH))
#define FROM_EXCEPTIONS                                                                    \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGTRAP) | \
     SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGSYS))

const char *signal_name(int number)
{
    static const char *const names[SIGRTMIN] = {
        "0",         "SIGHUP",  "SIGINT",    "SIGQUIT", "SIGILL",   "SIGTRAP", "SIGABRT", "SIGBUS",
        "SIGFPE",    "SIGKILL", "SIGUSR1",   "SIGSEGV", "SIGUSR2",  "SIGPIPE", "SIGALRM", "SIGTERM",
        "SIGSTKFLT", "SIGCHLD", "SIGCONT",   "SIGSTOP", "SIGTSTP",  "SIGTTIN", "SIGTTOU", "SIGURG",
        "SIGXCPU",   "SIGXFSZ", "SIGVTALRM", "SIGPROF", "SIGWINCH", "SIGIO",   "SIGPWR",  "SIGSYS"};
    static char numbered[16];
    if (number >= 0 && number < SIGRTMIN)
        return names[number];
    format_text(numbered, sizeof numbered, "SIG%d", number);
    return numbered;
}

struct signal_info signal_from_current(int number, int code)
{
    return (struct signal_info){number, 0, code, {current_process->pid}, USER_ID, 0};
}

bool signal_is_ignored(const struct process *process, int number)
{
    vaddr_t handler = process->signals.actions[number].handler;
    return handler == HANDLER_IGNORE ||
           (handler == HANDLER_DEFAULT && SIGNAL_BIT(number) & IGNORED_BY_DEFAULT);
}

bool signal_is_ignored_or_blocked(int number)
{
    return signal_is_ignored(current_process, number) ||
           current_thread->signals.blocked & SIGNAL_BIT(number);
}

bool signal_is_waiting(void)
{
    return current_process->signals.pending & ~current_thread->signals.blocked ||
           current_thread->signals.is_interrupted;
}

void signal_reset_for_exec(void)
{
    struct signal_action *actions = current_process->signals.actions;
    for (int number = 1; number <= LAST_SIGNAL; number++)
        actions[number] =
            (struct signal_action){.handler = actions[number].handler == HANDLER_IGNORE};
    current_thread->signals.alternate_stack = (struct signal_stack){0};
    current_thread->signals.last_trap = (struct trap_record){0};
}

void signal_set_mask(signal_set blocked)
{
    current_thread->signals.blocked = blocked & ~UNBLOCKABLE;
    current_thread->signals.need_attention |= signal_is_waiting();
}

void signal_set_temporary_mask(signal_set blocked)
{
    current_thread->signals.lasting_mask = current_thread->signals.blocked;
    current_thread->signals.mask_is_temporary = current_thread->signals.need_attention = true;
    signal_set_mask(blocked);
}

static void remove_at(struct process_signals *signals, unsigned index)
{
    for (signals->queued--; index < signals->queued; index++)
        signals->queue[index] = signals->queue[index + 1];
    signals->pending = 0;
    for (unsigned i = 0; i < signals->queued; i++)
        signals->pending |= SIGNAL_BIT(signals->queue[i].number);
}

void signal_discard(struct process *process, signal_set unwanted)
{
    for (unsigned i = process->signals.queued; i--;)
        if (SIGNAL_BIT(process->signals.queue[i].number) & unwanted)
            remove_at(&process->signals, i);
}

bool signal_take(signal_set wanted, struct signal_info *info)
{
    struct process_signals *signals = &current_process->signals;
    wanted &= signals->pending;
    if (!wanted)
        return false;
    if (wanted & SIGNAL_BIT(SIGKILL))
        wanted = SIGNAL_BIT(SIGKILL);
    else if (wanted & FROM_EXCEPTIONS) /* while the registers are still those of the fault */
        wanted &= FROM_EXCEPTIONS;

    unsigned index = 0;
    for (int lowest = __builtin_ffsll(wanted); signals->queue[index].number != lowest;)
        index++;
    *info = signals->queue[index];
    remove_at(signals, index);
    return true;
}

/* An ordinary signal waits at most once, and so always has a place; real-time ones queue up. */
static int enqueue(struct process_signals *signals, const struct signal_info *info)
{
    if (info->number < SIGRTMIN) {
        if (signals->pending & SIGNAL_BIT(info->number))
            return 0;
    } else if (signals->queued -
                   __builtin_popcount(signals->pending & (SIGNAL_BIT(SIGRTMIN) - 1)) >=
               REALTIME_QUEUE_LIMIT) {
        return -EAGAIN;
    }
    signals->queue[signals->queued++] = *info;
    signals->pending |= SIGNAL_BIT(info->number);
    return 0;
}

int signal_send(struct process *process, struct signal_info info)
{
    signal_set bit = SIGNAL_BIT(info.number);
    struct thread *thread = process->thread;
    if (!thread)
        return 0;
    if (bit & STOP_SIGNALS)
        signal_discard(process, SIGNAL_BIT(SIGCONT));
    if (info.number == SIGCONT)
        signal_discard(process, STOP_SIGNALS);
    if (thread->state == STOPPED && (info.number == SIGCONT || info.number == SIGKILL)) {
        thread->state = RUNNABLE;
        if (info.number == SIGCONT)
            process_tell_parent(process, 0xFFFF, CLD_CONTINUED, SIGCONT);
    }
    if (signal_is_ignored(process, info.number) && !(thread->signals.blocked & bit))
        return 0;
    if (thread->state == SLEEPING) /* even if it is blocked: sigwait may be looking for it */
        thread->state = RUNNABLE;
    thread->signals.need_attention = true;
    return enqueue(&process->signals, &info);
}

void signal_group(int group, int number)
{
    for_each_process (process)
        if (process->group == group)
            signal_send(process, kernel_signal(number));
}

void process_kill(struct process *process, enum kill_reason reason)
{
    if (process->kill_reason == KILL_NONE)
        process->kill_reason = reason;
    signal_send(process, kernel_signal(SIGKILL));
}

void signal_force(struct signal_info info)
{
    /* Going on would only repeat the fault. */
    if (signal_is_ignored_or_blocked(info.number)) {
        current_process->signals.actions[info.number].handler = HANDLER_DEFAULT;
        current_thread->signals.blocked &= ~SIGNAL_BIT(info.number);
    }
    enqueue(&current_process->signals, &info);
    current_thread->signals.need_attention = true;
}
