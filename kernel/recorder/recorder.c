/* To run the instruction under a breakpoint, the recorder lifts that breakpoint, and plants it
 * again at the next one. The host places them so that every loop has at least two. So the trap
 * flag, which some emulators lack, is never needed. */
#include "kernel/recorder/recorder.h"

#include <asm/unistd.h>

#include "kernel/cpu/x86.h"
#include "kernel/devices/log.h"
#include "kernel/process/process.h"
#include "kernel/recorder/records.h"
#include "lib/string.h"
#include "mm/peek.h"

#define RET 0xC3
#define JMP_SHORT 0xEB

#define FAULT_SIGNALS                                                                     \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) | \
     SIGNAL_BIT(SIGABRT))

bool recorder_is_on;

static struct process *recorded;       /* NULL once it has ended */
static const struct inode *executable; /* the file that has the breakpoints */
static bool has_asked, has_stopped, awaits_answer, has_run_out;
static struct point *passing; /* its instruction has been recorded, and is about to run */

void recorder_start(void)
{
    recorder_is_on = true;
    recorded = current_process;
    executable = recorded->executable;
}

bool recorder_is_recording(void)
{
    return has_stopped && current_process == recorded;
}

/* The payload is pairs of an address and a kind. An empty one ends the answer. */
void recorder_receive(enum message_type type, const char *payload, size_t size)
{
    (void)type;
    uint32_t pair[2];
    awaits_answer &= size > 0;
    for (; awaits_answer && size >= sizeof pair; payload += sizeof pair, size -= sizeof pair) {
        memcpy(pair, payload, sizeof pair);
        has_run_out |= !point_set(pair[0], pair[1]);
    }
}

static void ask_host(void)
{
    awaits_answer = true;
    record_stop(POINT_QUESTION, 0);
    while (awaits_answer && !(recorded->signals.pending & SIGNAL_BIT(SIGKILL)))
        cpu_wait_for_interrupt();
    awaits_answer = false;
    if (has_run_out)
        give_up("too little memory to record the program; give the machine more with --mem");
}

/* These two instructions can lead back to themselves with no other breakpoint on the way. So the
 * kernel does their work, and their breakpoints stay. */
static bool emulate(struct trap_frame *frame, const struct point *point)
{
    const struct address_space *space = recorded->space;
    uint32_t return_address;
    int8_t distance;
    if (frame->eflags & EFLAGS_TRAP)
        return false;
    if (point->covered == RET && pte_state(page_lookup(space, frame->esp)) == PAGE_RESIDENT &&
        space_peek(space, &return_address, frame->esp, sizeof return_address)) {
        frame->eip = return_address;
        frame->esp += sizeof return_address;
        return true;
    }
    return point->covered == JMP_SHORT && space_peek(space, &distance, frame->eip + 1, 1) &&
           distance == -2;
}

static void arrive_at(struct trap_frame *frame, struct point *point)
{
    has_stopped = true;
    if (point->kind == POINT_QUESTION)
        ask_host();
    else if (point->kind == POINT_STOP)
        record_stop(POINT_STOP, 0);
    else
        record_registers(POINT_NOTE, 0);
    passing = emulate(frame, point) ? NULL : point;
}

bool recorder_claims_trap(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_SYSCALL || frame->vector == VECTOR_PAGE_FAULT)
        record_map_again();
    if (current_process->executable != executable)
        return false;
    if (frame->vector == VECTOR_SYSCALL && frame->syscall_number == __NR_execve)
        points_lift_all(); /* afterwards, this process could no longer reach them */

    /* A child that writes to its code, as the lessons' RECORD does, gets a copy of the page with no
     * points in it. So any int3 there is its own. */
    if (current_process != recorded && frame->vector == VECTOR_PAGE_FAULT)
        points_lift_page(READ_REGISTER(cr2));
    if (current_process != recorded &&
        page_lookup(current_process->space, frame->eip - 1) & PTE_WRITABLE)
        return false;

    struct point *point = frame->vector == VECTOR_BREAKPOINT ? point_at(frame->eip - 1) : NULL;
    if (!point)
        return false;
    frame->eip--;
    if (current_process == recorded)
        arrive_at(frame, point);
    else
        point_lift(point);                /* a child then runs at full speed */
    frame->eip += point->covered == INT3; /* the program has an int3 of its own here */
    return point->covered != INT3;
}

void recorder_before_return(struct trap_frame *frame)
{
    if (current_process != recorded)
        return;
    if (!has_asked)
        ask_host();
    has_asked = true;
    if (passing && passing->address != frame->eip)
        passing = NULL;
    points_plant(passing);
}

void recorder_note_signal(const struct signal_info *info)
{
    if (!recorder_is_recording() || !info->number)
        return;
    if (SIGNAL_BIT(info->number) & FAULT_SIGNALS)
        record_stop(RECORD_FAULT, info->number);
    else
        record_registers(RECORD_SIGNAL, info->number);
    record_map_again(); /* the stack may grow for a handler */
}

void recorder_step_aside(void)
{
    if (current_process->executable == executable)
        points_lift_all();
}

void recorder_program_ends(bool by_exec)
{
    if (current_process != recorded)
        return;
    if (by_exec)
        record_registers(RECORD_EXEC, 0);
    records_flush();
    recorded = NULL;
}
