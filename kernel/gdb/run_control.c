/* Running the debugged process, and noticing when it has to stop. */
#include "kernel/cpu/x86.h"
#include "kernel/gdb/gdb.h"
#include "kernel/gdb/stub.h"
#include "kernel/trap/handlers.h"
#include "lib/string.h"

static struct {
    struct thread *thread; /* NULL if no step is wanted */
    bool has_begun;        /* the trap flag in its frame is the stub's, not the program's */
    vaddr_t start, end;    /* go on stepping while eip is in here */
} step;

static bool step_has_begun(void)
{
    return step.thread == current_thread && step.has_begun;
}

/* The stepping thread may be asleep in a system call, while another one stops. */
void cancel_step(void)
{
    if (step.thread && step.has_begun)
        step.thread->frame->eflags &= ~EFLAGS_TRAP;
    step.thread = NULL;
    step.has_begun = false;
}

/* ACTION is c, C SIGNAL, s, S SIGNAL or r START,END. Returns the signal. */
static int obey(const char *action, struct thread *thread)
{
    char letter = *action++;
    if (letter != 'c' && letter != 'C' && !step.thread) {
        step.thread = thread;
        step.start = letter == 'r' ? take_number(&action) : 0;
        step.end = letter == 'r' ? take_number(&action) : 0;
    }
    return letter == 'C' || letter == 'S' ? signal_from_gdb(take_number(&action)) : 0;
}

/* Each action is for the thread that follows its colon, or else for all the others. */
int resume(const char *actions)
{
    int own_signal = 0;
    cancel_step();
    only_thread = NULL;
    for (const char *action = actions; *action; action += *action == ';') {
        const char *id = action + strcspn(action, ":;");
        struct thread *thread = *id++ == ':' ? take_thread(&id) : NULL;
        if (thread && thread->process != current_process)
            thread = NULL;
        only_thread = action == actions ? thread : NULL;
        int signal = obey(action, thread ?: current_thread);
        if (signal && thread && thread != current_thread)
            deliver_later(thread, signal);
        else if (signal)
            own_signal = signal;
        action += strcspn(action, ";");
    }
    breakpoints_plant();
    return own_signal;
}

void gdb_step_is_done(void)
{
    if (is_debugged(current_process) && step.thread == current_thread)
        stop_for(NO_REASON, 0);
}

static bool claims_debug_exception(const struct trap_frame *frame)
{
    vaddr_t watched = watchpoint_take_hit();
    if (watched)
        stop_for(AT_WATCHPOINT, watched);
    else if (step_has_begun() && (frame->eip < step.start || frame->eip >= step.end))
        gdb_step_is_done();
    return watched || step_has_begun();
}

bool gdb_claims_trap(struct trap_frame *frame)
{
    if (!is_debugged(current_process))
        return false;
    if (frame->vector == VECTOR_BREAKPOINT && breakpoint_is_at(frame->eip - 1)) {
        frame->eip--;
        stop_for(AT_BREAKPOINT, 0);
        return true;
    }
    if (frame->vector == VECTOR_SYSCALL)
        return call_is_held_back(frame);
    return frame->vector == VECTOR_DEBUG && claims_debug_exception(frame);
}

void gdb_after_trap(struct trap_frame *frame)
{
    if (current_process != debuggee)
        return;
    call_report_return();
    if (step_has_begun()) {
        step.has_begun = false;
        frame->eflags &= ~EFLAGS_TRAP;
        /* The CPU does not trap after an `int`; an interrupt or a page fault has run nothing yet.
         */
        if (frame->vector == VECTOR_SYSCALL || frame->vector == VECTOR_NONE)
            gdb_step_is_done();
    }
    if (stop_is_due()) /* no other thread may get in first, with a stop of its own */
        time_slice_is_over = false;
}

void gdb_before_return(struct trap_frame *frame)
{
    /* A thread that stops again and again would otherwise never give the others a turn. */
    if (time_slice_is_over && !step.thread && !only_thread && !thread_is_alone(current_thread))
        yield();
    do
        if (current_thread->signals.need_attention)
            signal_deliver(frame);
    while (wait_while_held() || current_thread->signals.need_attention);
    watchpoints_enable();
    if (step.thread == current_thread) {
        frame->eflags |= EFLAGS_TRAP;
        step.has_begun = true;
    }
}

void gdb_after_clone(struct thread *child)
{
    if (step_has_begun())
        child->frame->eflags &= ~EFLAGS_TRAP;
}

void gdb_thread_ends(void)
{
    if (step.thread == current_thread)
        cancel_step();
    if (only_thread == current_thread) {
        only_thread = NULL;
        wake_all(&debuggee);
    }
    call_forget();
    pass_stop_on();
}

/* A child inherits neither breakpoints nor the trap flag. */
void gdb_before_fork(void)
{
    breakpoints_lift();
    if (step_has_begun())
        current_thread->frame->eflags &= ~EFLAGS_TRAP;
}

void gdb_after_fork(struct process *child)
{
    if (child && current_process == debuggee) { /* both stop, and GDB detaches from one of them */
        attach(child);
        stop_for(AFTER_FORK, child->pid);
    }
    breakpoints_plant();
}

void gdb_after_exec(void)
{
    if (current_process != debuggee)
        return;
    breakpoints_forget_all();
    only_thread = NULL;
    stop_for(AFTER_EXEC, 0);
}
