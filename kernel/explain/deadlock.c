/* Notices that every thread of a process waits for another. The kernel sees only futexes; the host
 * works out which are mutexes, and who holds those. */
#include <asm/unistd.h>
#include <linux/futex.h>

#include "kernel/explain/threads.h"

#define GLIBC_SIGNALS (SIGNAL_BIT(SIGRTMIN) | SIGNAL_BIT(SIGRTMIN + 1))
#define FROM_OWN_MISTAKES                                                                  \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGTRAP) | \
     SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGABRT) | SIGNAL_BIT(SIGPIPE))

static vaddr_t futex_in_call(const struct trap_frame *frame)
{
    uint32_t call = frame->syscall_number, command = frame->ecx & FUTEX_CMD_MASK;
    bool is_wait = frame->vector == VECTOR_SYSCALL &&
                   (call == __NR_futex || call == __NR_futex_time64) &&
                   (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
    return is_wait && !frame->esi ? frame->ebx : 0;
}

/* The thread that has taken the signal which ends the process has just left its wait. */
vaddr_t thread_awaited_futex(const struct thread *thread)
{
    bool waits = thread->state == SLEEPING || (int)thread->frame->eax == -ERESTARTSYS;
    return waits ? futex_in_call(thread->frame) : 0;
}

static bool another_process_could_wake(vaddr_t futex)
{
    const struct region *region = region_containing(current_process->space, futex);
    if (!(region && region->flags & REGION_SHARED) && current_process->space->users == 1)
        return false;
    for_each_process (process)
        if (process != current_process && process->thread)
            return true;
    return false;
}

/* A handler may call sem_post. */
static bool a_handler_could_run(void)
{
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (!(SIGNAL_BIT(number) & (GLIBC_SIGNALS | FROM_OWN_MISTAKES)) &&
            current_process->signals.actions[number].handler > HANDLER_IGNORE)
            return true;
    return false;
}

static bool is_stuck_on(vaddr_t futex)
{
    return futex && !another_process_could_wake(futex);
}

static bool others_are_stuck(void)
{
    for_each_thread_of (thread, current_process)
        if (thread != current_thread &&
            (thread->state != SLEEPING || !is_stuck_on(futex_in_call(thread->frame))))
            return false;
    return !a_handler_could_run();
}

bool deadlock_has_happened(void)
{
    return is_stuck_on(thread_awaited_futex(current_thread)) && others_are_stuck();
}

static void abort_process(struct thread *reporter)
{
    current_process->kill_reason = KILL_FOR_DEADLOCK;
    current_process->signals.actions[SIGABRT].handler = HANDLER_DEFAULT;
    reporter->signals.blocked &= ~SIGNAL_BIT(SIGABRT);
    signal_send_to_thread(reporter, kernel_signal(SIGABRT));
}

void deadlock_check_before_wait(void)
{
    if (!signal_is_waiting() && is_stuck_on(futex_in_call(current_thread->frame)) &&
        others_are_stuck())
        abort_process(current_thread);
}

void deadlock_check_before_end(void)
{
    if (current_thread->signals.must_end || current_process->signals.pending || !others_are_stuck())
        return;
    for_each_thread_of (thread, current_process) {
        if (thread != current_thread) {
            abort_process(thread);
            return;
        }
    }
}
