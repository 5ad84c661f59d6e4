/* Stopping and resuming the debugged process. A stop is a signal that GDB sees first; one that
 * the stub makes up for a breakpoint or a step waits in process->debugger_stop. */
#include "kernel/cpu/x86.h"
#include "kernel/files/path.h"
#include "kernel/gdb/gdb.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"

bool gdb_is_attached;

static bool gdb_awaits_stop;
static bool examination_is_over;

static enum {
    PLAIN,
    AT_BREAKPOINT,
    AT_WATCHPOINT,
    AFTER_EXEC
} stop_reason;
static vaddr_t watched_address;

static struct {
    bool is_wanted;
    bool has_begun;     /* the trap flag in the frame is the stub's, not the program's */
    vaddr_t start, end; /* go on stepping while eip is in here */
} step;

static void stop_process(struct process *process, int signal)
{
    process->debugger_stop = signal;
    process->signals.need_attention = true;
    if (process->state == SLEEPING || process->state == STOPPED)
        process->state = RUNNABLE;
}

/* A Ctrl-C that crosses a stop on the wire takes effect at the next resumption. Were it dropped,
 * a loop that GDB itself keeps resuming, as for a conditional breakpoint, could not be left. */
void interrupt_debuggee(void)
{
    for_each_process (process)
        if (process->debugged)
            stop_process(process, SIGINT);
}

void gdb_attach(void)
{
    gdb_is_attached = current->debugged = true;
    stop_process(current, SIGTRAP);
}

static void detach(void)
{
    breakpoints_forget_all();
    gdb_is_attached = current->debugged = gdb_awaits_stop = false;
}

static void reply_stopped(int signal)
{
    struct sink *sink = reply_begin();
    print(sink, "T%02xthread:p%x.%x;", signal_to_gdb(signal), current->pid, current->pid);
    if (stop_reason == AT_BREAKPOINT)
        print(sink, "swbreak:;");
    if (stop_reason == AT_WATCHPOINT)
        print(sink, "watch:%x;", watched_address);
    if (stop_reason == AFTER_EXEC) {
        print(sink, "exec:");
        path_print(&reply_in_hex, current->executable);
        print(sink, ";");
    }
    reply_end();
    stop_reason = PLAIN;
}

static void answer(const char *packet, int signal)
{
    if (*packet == '?')
        reply_stopped(signal);
    else if (!answer_about_state(packet) && !answer_query(packet) && !answer_about_files(packet))
        reply("%s", ""); /* not supported */
}

/* ACTION is c, C SIGNAL, s, S SIGNAL or r START,END. Returns the signal to deliver. */
static int resume(const char *action)
{
    char letter = *action++;
    step.is_wanted = letter != 'c' && letter != 'C';
    step.start = letter == 'r' ? take_number(&action) : 0;
    step.end = letter == 'r' ? take_number(&action) : 0;
    gdb_awaits_stop = true;
    breakpoints_plant();
    return letter == 'C' || letter == 'S' ? signal_from_gdb(take_number(&action)) : 0;
}

static bool ends_the_session(const char *packet)
{
    return *packet == 'D' || after_prefix(packet, "vKill");
}

int gdb_report_signal(int signal)
{
    breakpoints_lift();
    if (gdb_awaits_stop)
        reply_stopped(signal);
    gdb_awaits_stop = false;

    while (!(current->signals.pending & SIGNAL_BIT(SIGKILL))) {
        const char *packet;
        if (!packet_take(&packet)) {
            cpu_wait_for_interrupt();
        } else if (after_prefix(packet, "vCont;")) {
            return resume(after_prefix(packet, "vCont;"));
        } else if (ends_the_session(packet)) {
            bool kills = *packet != 'D';
            reply("OK");
            detach();
            return kills ? SIGKILL : 0;
        } else {
            answer(packet, signal);
        }
    }
    return 0;
}

void gdb_report_exit(int status)
{
    if (!current->debugged)
        return;
    if (gdb_awaits_stop && status & 0x7F)
        reply("X%02x;process:%x", signal_to_gdb(status & 0x7F), current->pid);
    else if (gdb_awaits_stop)
        reply("W%02x;process:%x", status >> 8, current->pid);
    detach();
}

void gdb_step_is_done(void)
{
    if (step.is_wanted && !current->debugger_stop)
        stop_process(current, SIGTRAP);
}

bool gdb_claims_exception(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_BREAKPOINT && breakpoint_is_at(frame->eip - 1)) {
        frame->eip--;
        stop_reason = AT_BREAKPOINT;
    } else if (frame->vector == VECTOR_DEBUG && (watched_address = watchpoint_take_hit())) {
        stop_reason = AT_WATCHPOINT;
    } else if (frame->vector != VECTOR_DEBUG || !step.has_begun) {
        return false;
    } else if (frame->eip >= step.start && frame->eip < step.end) {
        return true;
    }
    stop_process(current, SIGTRAP);
    return true;
}

void gdb_after_trap(struct trap_frame *frame)
{
    if (!step.has_begun)
        return;
    step.has_begun = false;
    frame->eflags &= ~EFLAGS_TRAP;
    /* The CPU does not trap after an `int`; an interrupt or a page fault has run nothing yet. */
    bool made_a_call = frame->vector == VECTOR_SYSCALL || frame->vector == VECTOR_NONE;
    if (made_a_call)
        gdb_step_is_done();
}

void gdb_before_return(struct trap_frame *frame)
{
    watchpoints_enable(current->debugged);
    if (current->debugged && step.is_wanted) {
        frame->eflags |= EFLAGS_TRAP;
        step.has_begun = true;
    }
}

/* A child inherits neither breakpoints nor the trap flag. */
void gdb_before_fork(void)
{
    if (!current->debugged)
        return;
    breakpoints_lift();
    if (step.has_begun)
        current->frame->eflags &= ~EFLAGS_TRAP;
}

void gdb_after_fork(void)
{
    if (current->debugged)
        breakpoints_plant();
}

void gdb_after_exec(void)
{
    if (!current->debugged)
        return;
    breakpoints_forget_all();
    stop_reason = AFTER_EXEC;
    stop_process(current, SIGTRAP);
}

void gdb_examine(int signal)
{
    if (current->debugged)
        breakpoints_lift();
    while (!examination_is_over) {
        const char *packet;
        if (!packet_take(&packet))
            cpu_wait_for_interrupt();
        else if (after_prefix(packet, "vCont;"))
            reply_stopped(signal); /* it will never run again */
        else if (ends_the_session(packet))
            reply("OK");
        else
            answer(packet, signal);
    }
    examination_is_over = false;
}

void gdb_end_examination(void)
{
    examination_is_over = true;
}
