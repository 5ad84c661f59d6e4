/* The end of a thread. A thread always ends itself, on its way out of the kernel, so that it first
 * gives back whatever its system call was using. */
#include "kernel/files/proc.h"
#include "kernel/lifecycle/lifecycle.h"
#include "kernel/process/futex.h"
#include "lib/events.h"

void thread_exit(void)
{
    struct process *process = current_process;
    ASSERT(!thread_is_alone(current_thread));
    futex_leave_space();
    event_thread_ends();
    signal_pass_on(~(signal_set)0); /* this thread may have been chosen to take them */
    proc_forget_thread(current_thread);
    process->usage.cpu_time += thread_cpu_time(current_thread);
    thread_leave_process(current_thread);
    if (current_thread->signals.must_end && thread_is_alone(process->thread))
        thread_wake(process->thread); /* it waits for this, just below */
    current_process = NULL;
    current_thread->state = ENDED;
    yield();
    panic("a thread ran after it had ended");
}

void thread_remain_alone(void)
{
    ASSERT(!current_thread->signals.must_end);
    for_each_thread_of (thread, current_process) {
        if (thread != current_thread) {
            thread->signals.must_end = thread->signals.need_attention = true;
            thread_wake(thread);
        }
    }
    while (!thread_is_alone(current_thread))
        sleep_once(NULL, NEVER);
    futex_leave_space();
    if (current_thread->tid != current_process->pid) {
        proc_forget_thread(current_thread);
        thread_become_first(current_thread);
    }
}

long sys_exit_group(int code)
{
    event_program_exits();
    process_exit((code & 0xFF) << 8);
}

long sys_exit(int code)
{
    if (!thread_is_alone(current_thread))
        thread_exit();
    return sys_exit_group(code);
}
