/* Sending signals, and choosing the thread that takes each. */
#include <asm/unistd.h>

#include "kernel/process/process.h"
#include "lib/format.h"

#define IGNORED_BY_DEFAULT \
    (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH))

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
    const struct thread_signals *signals = &current_thread->signals;
    return signals->need_attention &&
           ((signals->pending | current_process->signals.pending) & ~signals->blocked ||
            signals->is_interrupted || signals->must_end || current_process->signals.is_stopped);
}

bool thread_is_killed(void)
{
    return current_thread->signals.must_end ||
           current_process->signals.pending & SIGNAL_BIT(SIGKILL);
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
    struct thread_signals *signals = &current_thread->signals;
    signals->blocked = blocked & ~UNBLOCKABLE;
    if (!(signals->pending | current_process->signals.pending))
        return;
    signals->need_attention = true;
    signal_pass_on(signals->blocked);
}

void signal_set_temporary_mask(signal_set blocked)
{
    current_thread->signals.lasting_mask = current_thread->signals.blocked;
    current_thread->signals.mask_is_temporary = current_thread->signals.need_attention = true;
    signal_set_mask(blocked);
}

void signal_discard(struct process *process, signal_set unwanted)
{
    struct signal_info info;
    while (signal_queue_take(&process->signals.queue, &process->signals.pending, unwanted, &info))
        continue;
    for_each_thread_of (thread, process)
        while (signal_queue_take(&thread->signals.queue, &thread->signals.pending, unwanted, &info))
            continue;
}

bool signal_take(signal_set wanted, struct signal_info *info)
{
    struct thread_signals *own = &current_thread->signals;
    struct process_signals *shared = &current_process->signals;
    if (wanted & shared->pending & SIGNAL_BIT(SIGKILL))
        wanted = SIGNAL_BIT(SIGKILL);
    return signal_queue_take(&own->queue, &own->pending, wanted, info) ||
           signal_queue_take(&shared->queue, &shared->pending, wanted, info);
}

void thread_alert(struct thread *thread)
{
    thread->signals.need_attention = true;
    if (thread->state == SLEEPING)
        thread_wake(thread);
}

static signal_set accepted_by(const struct thread *thread)
{
    return thread->signals.must_end ? 0 : ~thread->signals.blocked | thread->signals.awaited;
}

void signal_pass_on(signal_set left)
{
    left &= current_process->signals.pending;
    for_each_thread_of (thread, current_process) {
        if (!left)
            break;
        if (thread != current_thread && left & accepted_by(thread)) {
            thread_alert(thread);
            left &= ~accepted_by(thread);
        }
    }
}

/* How much THREAD has to tell in a report. One that waits for another thread has the least. */
static int interest_of(const struct thread *thread)
{
    uint32_t call = thread->frame->syscall_number;
    return thread->state == RUNNABLE ? 2 : call != __NR_futex && call != __NR_futex_time64;
}

/* As on Linux, the oldest thread that accepts the signal takes it. But if the signal will end the
 * process, the program cannot tell which thread took it, so the choice is made for the report. */
static struct thread *choose_taker(const struct process *process, int number)
{
    bool has_handler = process->signals.actions[number].handler != HANDLER_DEFAULT;
    struct thread *best = NULL;
    for_each_thread_of (thread, process) {
        if (!(accepted_by(thread) & SIGNAL_BIT(number)))
            continue;
        if (has_handler || thread->signals.awaited & SIGNAL_BIT(number))
            return thread;
        if (!best || interest_of(thread) > interest_of(best))
            best = thread;
    }
    return best;
}

void process_continue(struct process *process)
{
    process->signals.is_stopped = false;
    for_each_thread_of (thread, process)
        if (thread->state == STOPPED)
            thread_wake(thread);
}

/* Does what a signal does as soon as it is sent. False if there is then no need to queue it. */
static bool take_effect(const struct thread *addressee, int number)
{
    struct process *process = addressee->process;
    if (SIGNAL_BIT(number) & STOP_SIGNALS)
        signal_discard(process, SIGNAL_BIT(SIGCONT));
    if (number == SIGCONT) {
        signal_discard(process, STOP_SIGNALS);
        if (process->signals.is_stopped)
            process_tell_parent(process, 0xFFFF, CLD_CONTINUED, SIGCONT);
    }
    if (number == SIGCONT || number == SIGKILL)
        process_continue(process);
    if (number == SIGKILL) /* no thread may run another instruction of the program */
        for_each_thread_of (thread, process)
            thread->signals.need_attention = true;
    return !signal_is_ignored(process, number) || addressee->signals.blocked & SIGNAL_BIT(number);
}

int signal_send(struct process *process, struct signal_info info)
{
    if (!process->thread || !take_effect(process->thread, info.number))
        return 0;
    struct thread *taker = choose_taker(process, info.number);
    if (taker)
        thread_alert(taker);
    return signal_queue_add(&process->signals.queue, &process->signals.pending, &info);
}

int signal_send_to_thread(struct thread *thread, struct signal_info info)
{
    if (info.number == SIGKILL)
        return signal_send(thread->process, info);
    if (!take_effect(thread, info.number))
        return 0;
    if (accepted_by(thread) & SIGNAL_BIT(info.number))
        thread_alert(thread);
    return signal_queue_add(&thread->signals.queue, &thread->signals.pending, &info);
}

void signal_group(int group, int number)
{
    for_each_process (process)
        if (process->group == group)
            signal_send(process, kernel_signal(number));
}

/* Moves the waiting threads of PROCESS to the front of the run queue. Behind a thousand others,
 * they would need seconds to end. */
static void run_next(const struct process *process)
{
    for (struct list *link = run_queue.next, *next; link != &run_queue; link = next) {
        next = link->next;
        if (CONTAINER_OF(link, struct thread, turn)->process == process) {
            list_remove(link);
            list_append(run_queue.next, link); /* which puts it before the first */
        }
    }
}

void process_kill(struct process *process, enum kill_reason reason)
{
    if (process->kill_reason == KILL_NONE || process->kill_reason == KILL_FOR_DEADLOCK)
        process->kill_reason = reason;
    signal_send(process, kernel_signal(SIGKILL));
    run_next(process);
}

void signal_force(struct signal_info info)
{
    /* Going on would only repeat the fault. */
    if (signal_is_ignored_or_blocked(info.number)) {
        current_process->signals.actions[info.number].handler = HANDLER_DEFAULT;
        current_thread->signals.blocked &= ~SIGNAL_BIT(info.number);
    }
    signal_queue_add(&current_thread->signals.queue, &current_thread->signals.pending, &info);
    current_thread->signals.need_attention = true;
}
