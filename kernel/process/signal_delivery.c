/* Acting on signals. A process does this itself, on its way from the kernel back to its program. */
#include "kernel/explain/explain.h"
#include "kernel/gdb/gdb.h"
#include "kernel/process/process.h"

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

/* Takes a signal that is waiting. False if the debugger keeps it from the program. */
static bool take_waiting_signal(struct signal_info *info)
{
    if (current->debugger_stop)
        *info = kernel_signal(current->debugger_stop);
    else
        signal_take(~current->signals.blocked, info);
    current->debugger_stop = 0;
    if (current->debugged && info->number != SIGKILL)
        gdb_intercept_signal(info);
    return info->number != 0;
}

static void start_handler(struct trap_frame *frame, const struct signal_info *info)
{
    struct signal_state *signals = &current->signals;
    struct signal_action *action = &signals->actions[info->number];
    signal_set mask_after = signals->mask_is_temporary ? signals->lasting_mask : signals->blocked;

    settle_interrupted_call(frame, action);
    current->interrupted_deadline = 0;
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
    if (current->debugged)
        gdb_step_is_done();
}

static void take_default_action(const struct signal_info *info)
{
    if (SIGNAL_BIT(info->number) & STOP_SIGNALS) {
        current->state = STOPPED;
        process_tell_parent(current, info->number << 8 | 0x7F, CLD_STOPPED, info->number);
        yield();
    } else {
        explain_death(info);
        process_exit(info->number);
    }
}

void signal_deliver(struct trap_frame *frame)
{
    struct signal_state *signals = &current->signals;
    struct signal_info info;

    do {
        while (signal_is_waiting(current)) {
            if (!take_waiting_signal(&info) || signal_is_ignored(current, info.number))
                continue;
            if (signals->actions[info.number].handler == HANDLER_DEFAULT)
                take_default_action(&info);
            else
                start_handler(frame, &info);
        }
        settle_interrupted_call(frame, NULL);
        if (signals->mask_is_temporary)
            signal_set_mask(signals->lasting_mask);
        signals->mask_is_temporary = false;
    } while (signal_is_waiting(current));
    signals->need_attention = false;
}
