/* The thread that has stopped talks to GDB itself, and does not yield meanwhile. So the other
 * threads stay exactly where they are. A stop is a signal that GDB sees first; one that the stub
 * makes up, for a breakpoint or a step, waits in the process's record here. */
#include "kernel/cpu/x86.h"
#include "kernel/files/path.h"
#include "kernel/gdb/gdb.h"
#include "kernel/gdb/stub.h"
#include "kernel/host/time_limit.h"
#include "kernel/process/process.h"
#include "lib/string.h"

bool gdb_is_attached;
struct process *debuggee;
struct thread *only_thread;
struct signal_info stop_signal;

static bool gdb_awaits_stop;
static bool examination_is_over;
static enum stop_reason stop_reason;
static uint32_t stop_detail;

static bool is_handing_over;

static struct {
    bool is_debugged;
    uint8_t stop;           /* a signal to show GDB, which the program never sees; or 0 */
    struct thread *speaker; /* the thread that is stopped for GDB, or NULL */
} records[PROCESS_LIMIT];   /* by slot */

static uint8_t shown_signals[THREAD_LIMIT]; /* by slot; see deliver_later */

bool is_debugged(const struct process *process)
{
    return records[process->slot].is_debugged;
}

static void send_stop(struct thread *thread, int signal)
{
    records[thread->process->slot].stop = signal;
    thread_interrupt(thread);
}

bool stop_is_due(void)
{
    return records[current_process->slot].stop && current_thread->signals.is_interrupted;
}

/* The current thread is ending, so another has to make the stop that it was to make. */
void pass_stop_on(void)
{
    shown_signals[current_thread->slot] = 0;
    for_each_thread_of (thread, current_process) {
        if (thread != current_thread && !thread->signals.must_end && stop_is_due()) {
            thread_interrupt(thread);
            return;
        }
    }
}

void deliver_later(struct thread *thread, int signal)
{
    shown_signals[thread->slot] = signal;
    signal_send_to_thread(thread, kernel_signal(signal));
}

void stop_for(enum stop_reason reason, uint32_t detail)
{
    if (records[current_process->slot].stop == SIGTRAP)
        return; /* the first reason stands; a Ctrl-C is displaced, but still owed */
    stop_reason = reason;
    stop_detail = detail;
    send_stop(current_thread, SIGTRAP);
}

/* A Ctrl-C that crosses a stop on the wire takes effect at the next resumption. Were it dropped,
 * a loop that GDB itself keeps resuming, as for a conditional breakpoint, could not be left. */
static bool interrupt_is_owed;

void interrupt_debuggee(void)
{
    interrupt_is_owed = debuggee != NULL;
    if (debuggee && gdb_awaits_stop && !records[debuggee->slot].stop)
        send_stop(only_thread
                      ?: current_process == debuggee ? current_thread
                                                     : debuggee->thread,
                  SIGINT);
}

void attach(struct process *process)
{
    gdb_is_attached = records[process->slot].is_debugged = true;
    send_stop(process->thread, SIGTRAP);
}

void gdb_attach(void)
{
    attach(debuggee = current_process);
}

static void wait_for_hand_over(void)
{
    while (is_handing_over && current_process != debuggee)
        yield();
}

static bool is_held(void)
{
    const struct thread *speaker = records[current_process->slot].speaker;
    const struct thread *chosen = speaker ?: current_process == debuggee ? only_thread : NULL;
    return chosen && chosen != current_thread;
}

bool wait_while_held(void)
{
    bool has_waited = is_handing_over && current_process != debuggee;
    wait_for_hand_over();
    while (is_held() && sleep_unless_killed(&debuggee))
        has_waited = true;
    return has_waited;
}

/* PROCESS takes over in converse, when the scheduler comes to it. */
static void hand_over_to(struct process *process)
{
    is_handing_over = process != NULL;
    debuggee = process;
    gdb_is_attached = process != NULL;
    wake_all(&debuggee);
}

static void detach(void)
{
    breakpoints_forget_all();
    call_forget();
    records[current_process->slot].is_debugged = false;
    records[current_process->slot].stop = 0;
    if (current_process != debuggee)
        return;
    gdb_awaits_stop = false;
    only_thread = NULL;
    cancel_step();
    struct process *remaining = NULL;
    for_each_process (process)
        if (is_debugged(process))
            remaining = process;
    hand_over_to(remaining);
}

void gdb_wait_for_detach(void)
{
    while (gdb_is_attached && sleep_unless_killed(&debuggee))
        continue;
}

static void reply_stopped(void)
{
    struct sink *sink = reply_begin();
    print(sink, "T%02xthread:p%x.%x;", signal_to_gdb(stop_signal.number), current_process->pid,
          current_thread->tid);
    selected_thread = current_thread;
    if (stop_reason == AT_BREAKPOINT)
        print(sink, "swbreak:;");
    if (stop_reason == AT_WATCHPOINT)
        print(sink, "watch:%x;", stop_detail);
    if (stop_reason == BEFORE_CALL || stop_reason == AFTER_CALL)
        print(sink, "syscall_%s:%x;", stop_reason == BEFORE_CALL ? "entry" : "return", stop_detail);
    if (stop_reason == AFTER_FORK)
        print(sink, "fork:p%x.%x;", stop_detail, stop_detail);
    if (stop_reason == AFTER_EXEC) {
        print(sink, "exec:");
        path_print(&reply_in_hex, current_process->executable);
        print(sink, ";");
    }
    reply_end();
    stop_reason = NO_REASON;
    interrupt_is_owed &= stop_signal.number != SIGINT;
}

static void answer(const char *packet)
{
    if (*packet == '?')
        reply_stopped();
    else if (!answer_about_state(packet) && !answer_query(packet) && !answer_about_files(packet) &&
             !answer_about_calls(packet) && !answer_about_threads(packet))
        reply("%s", ""); /* not supported */
}

static bool ends_the_session(const char *packet)
{
    return *packet == 'D' || after_prefix(packet, "vKill");
}

/* The debugged process that PACKET names, or else the current one. */
static struct process *addressee(const char *packet)
{
    const char *pid = after_prefix(packet, "Hgp") ?: after_prefix(packet, "D;");
    if (after_prefix(packet, "vCont;"))
        pid = after_prefix(packet + strcspn(packet, ":"), ":p");
    struct process *process = pid ? process_find((int)take_number(&pid)) : NULL;
    return process && is_debugged(process) ? process : current_process;
}

/* Obeys GDB until it lets the current process go on. Returns the signal to deliver, or 0. */
static int converse(const struct signal_info *info)
{
    while (!thread_is_killed()) {
        const char *packet;
        is_handing_over &= current_process != debuggee;
        if (current_process != debuggee) {
            sleep_unless_killed(&debuggee);
        } else if (!packet_take(&packet)) {
            cpu_wait_for_interrupt();
        } else if (addressee(packet) != current_process) {
            packet_put_back();
            hand_over_to(addressee(packet));
        } else if (after_prefix(packet, "vCont;")) {
            gdb_awaits_stop = true;
            int signal = resume(after_prefix(packet, "vCont;"));
            if (interrupt_is_owed)
                send_stop(only_thread ?: current_thread, SIGINT);
            return signal;
        } else if (ends_the_session(packet)) {
            int signal = *packet == 'D' ? 0 : SIGKILL;
            reply("OK");
            detach();
            wait_for_hand_over();
            return signal;
        } else {
            stop_signal = *info;
            if (!selected_thread || selected_thread->process != current_process)
                selected_thread = current_thread;
            answer(packet);
        }
    }
    return 0;
}

void gdb_intercept_signal(struct signal_info *info)
{
    if (!is_debugged(current_process) || info->number == SIGKILL)
        return;
    if (info->number && info->number == shown_signals[current_thread->slot]) {
        shown_signals[current_thread->slot] = 0;
        return;
    }
    while (is_held() && sleep_unless_killed(&debuggee))
        continue;
    if (!is_debugged(current_process))
        return;
    if (info->number == 0) { /* the thread was interrupted by send_stop */
        *info = kernel_signal(records[current_process->slot].stop);
        records[current_process->slot].stop = 0;
    }
    if (info->number == 0 || is_held()) { /* another thread has stopped for it, or ends us all */
        info->number = 0;
        return;
    }
    breakpoints_lift();
    if (current_process == debuggee)
        cancel_step();
    records[current_process->slot].speaker = current_thread;
    if (current_process == debuggee && gdb_awaits_stop) {
        gdb_awaits_stop = false;
        stop_signal = *info;
        reply_stopped();
    }
    info->number = converse(info);
    records[current_process->slot].speaker = selected_thread = NULL;
    if (!thread_is_alone(current_thread))
        wake_all(&debuggee);
}

void gdb_report_exit(int status)
{
    if (!is_debugged(current_process))
        return;
    int signal = status & 0x7F;
    if (current_process == debuggee && gdb_awaits_stop)
        reply("%s%02x;process:%x", signal ? "X" : "W", signal ? signal_to_gdb(signal) : status >> 8,
              current_process->pid);
    detach();
}

void gdb_examine(int signal)
{
    breakpoints_lift();
    stop_signal = kernel_signal(signal);
    selected_thread = current_thread;
    time_limit_pause();
    while (!examination_is_over) {
        const char *packet;
        if (!packet_take(&packet))
            cpu_wait_for_interrupt();
        else if (after_prefix(packet, "vCont;"))
            reply_stopped(); /* it will never run again */
        else if (ends_the_session(packet))
            reply("OK");
        else
            answer(packet);
    }
    time_limit_resume();
    examination_is_over = false;
    selected_thread = NULL;
}

void end_examination(void)
{
    examination_is_over = true;
}
