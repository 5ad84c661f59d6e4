/* Acting on signals. A thread does this itself, on its way from the kernel back to its program. */
#include "kernel/lifecycle/lifecycle.h"
#include "kernel/trap/handlers.h"
#include "lib/events.h"

#define INT_0X80_SIZE 2

/* Decides the fate of a system call that a signal cut short. ACTION is that of a handler about
 * to run, or NULL. */
static void settle_interrupted_call(struct trap_frame *frame, const struct signal_action *action)
{
    int error = -frame->eax;
    if (frame->vector != VECTOR_SYSCALL || (error != ERESTARTSYS && error != ERESTARTNOHAND))
        return;
    if (!action || (error == ERESTARTSYS && action->flags & SA_RESTART)) {
        frame->eax = frame->syscall_number;
        frame->eip -= INT_0X80_SIZE;
    } else {
        frame->eax = -EINTR;
    }
    frame->vector = VECTOR_NONE;
}

/* Takes a signal that is waiting. False if there turns out to be none for the program. */
static bool take_waiting_signal(struct signal_info *info)
{
    if (current_thread->signals.is_interrupted)
        *info = (struct signal_info){0};
    else
        signal_take(~current_thread->signals.blocked, info);
    current_thread->signals.is_interrupted = false;
    event_signal_taken(info);
    return info->number != 0;
}

static void start_handler(struct trap_frame *frame, const struct signal_info *info)
{
    struct thread_signals *signals = &current_thread->signals;
    struct signal_action *action = &current_process->signals.actions[info->number];
    signal_set mask_after = signals->mask_is_temporary ? signals->lasting_mask : signals->blocked;

    settle_interrupted_call(frame, action);
    current_thread->interrupted_deadline = 0;
    if (!signal_frame_push(frame, action, info, mask_after)) {
        /* No stack to run on: the usual end of a handler for stack overflow. */
        if (info->number == SIGSEGV)
            action->handler = HANDLER_DEFAULT;
        signal_force(info->number == SIGSEGV ? *info : kernel_signal(SIGSEGV));
        return;
    }
    signals->mask_is_temporary = false;
    signal_set_mask(signals->blocked | action->mask |
                    (action->flags & SA_NODEFER ? 0 : SIGNAL_BIT(info->number)));
    if (action->flags & SA_RESETHAND)
        action->handler = HANDLER_DEFAULT;
    event_handler_entered();
}

static void take_default_action(const struct signal_info *info)
{
    if (SIGNAL_BIT(info->number) & STOP_SIGNALS) {
        current_process->signals.is_stopped = true;
        for_each_thread_of (thread, current_process)
            thread_alert(thread);
        process_tell_parent(current_process, info->number << 8 | 0x7F, CLD_STOPPED, info->number);
    } else {
        event_signal_kills(info);
        process_exit(info->number);
    }
}

void signal_deliver(struct trap_frame *frame)
{
    struct thread_signals *signals = &current_thread->signals;
    struct signal_info info;

    do {
        while (signal_is_waiting()) {
            if (signals->must_end)
                thread_exit();
            if (current_process->signals.is_stopped) {
                current_thread->state = STOPPED;
                yield();
                continue;
            }
            if (!take_waiting_signal(&info) || signal_is_ignored(current_process, info.number))
                continue;
            if (current_process->signals.actions[info.number].handler == HANDLER_DEFAULT)
                take_default_action(&info);
            else
                start_handler(frame, &info);
        }
        settle_interrupted_call(frame, NULL);
        if (signals->mask_is_temporary)
            signal_set_mask(signals->lasting_mask);
        signals->mask_is_temporary = false;
    } while (signal_is_waiting());
    signals->need_attention = false;
}
