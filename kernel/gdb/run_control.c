/* Running the debugged process, and noticing when it has to stop. */
#include "kernel/cpu/x86.h"
#include "kernel/gdb/gdb.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"

static struct {
    bool is_wanted;
    bool has_begun;     /* the trap flag in the frame is the stub's, not the program's */
    vaddr_t start, end; /* go on stepping while eip is in here */
} step;

int resume(const char *action)
{
    char letter = *action++;
    step.is_wanted = letter != 'c' && letter != 'C';
    step.has_begun = false;
    step.start = letter == 'r' ? take_number(&action) : 0;
    step.end = letter == 'r' ? take_number(&action) : 0;
    breakpoints_plant();
    return letter == 'C' || letter == 'S' ? signal_from_gdb(take_number(&action)) : 0;
}

void gdb_step_is_done(void)
{
    if (is_debugged(current_process) && step.is_wanted)
        stop_for(NO_REASON, 0);
}

static bool claims_debug_exception(const struct trap_frame *frame)
{
    vaddr_t watched = watchpoint_take_hit();
    if (watched)
        stop_for(AT_WATCHPOINT, watched);
    else if (step.has_begun && (frame->eip < step.start || frame->eip >= step.end))
        gdb_step_is_done();
    return watched || step.has_begun;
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
    if (!step.has_begun)
        return;
    step.has_begun = false;
    frame->eflags &= ~EFLAGS_TRAP;
    /* The CPU does not trap after an `int`; an interrupt or a page fault has run nothing yet. */
    if (frame->vector == VECTOR_SYSCALL || frame->vector == VECTOR_NONE)
        gdb_step_is_done();
}

void gdb_before_return(struct trap_frame *frame)
{
    wait_for_hand_over();
    watchpoints_enable();
    if (current_process == debuggee && step.is_wanted) {
        frame->eflags |= EFLAGS_TRAP;
        step.has_begun = true;
    }
}

/* A child inherits neither breakpoints nor the trap flag. */
void gdb_before_fork(void)
{
    breakpoints_lift();
    if (current_process == debuggee && step.has_begun)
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
    stop_for(AFTER_EXEC, 0);
}
