/* To run the instruction under a breakpoint, the recorder lifts that breakpoint, and plants it
 * again at the next one. The host places them so that every loop has at least two. So the trap
 * flag, which some emulators lack, is never needed. */
#include "kernel/recorder/recorder.h"

#include <asm/unistd.h>

#include "kernel/cpu/x86.h"
#include "kernel/devices/log.h"
#include "kernel/recorder/records.h"
#include "lib/string.h"
#include "mm/peek.h"

#define RET 0xC3
#define JMP_SHORT 0xEB
#define FOLLOW_NO_CHILDREN 0 /* in place of a point's kind */

#define FAULT_SIGNALS                                                                     \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) | \
     SIGNAL_BIT(SIGABRT))

bool recorder_is_on;

static const struct inode *executable; /* the file that has the breakpoints */
static bool has_asked, has_stopped, awaits_answer, has_run_out, children_are_unwanted;
static struct thread *latest; /* the recorded thread that has run last */

/* By each thread's slot: the point whose instruction has been recorded, and is about to run. */
static struct point *passing[THREAD_LIMIT];

/* Gives NULL if PROCESS is not recorded. For a null PROCESS, it finds a free place. */
static struct process **place_of(const struct process *process)
{
    for (unsigned i = 0; i < MOST_RECORDED; i++)
        if (recorded[i] == process)
            return &recorded[i];
    return NULL;
}

static bool is_recorded(void)
{
    return current_process && place_of(current_process);
}

void recorder_start(void)
{
    recorder_is_on = true;
    recorded[0] = current_process;
    executable = current_process->executable;
}

bool recorder_is_recording(void)
{
    return has_stopped && is_recorded();
}

/* The payload is pairs of an address and a kind. An empty one ends the answer. */
void recorder_receive(enum message_type type, const char *payload, size_t size)
{
    (void)type;
    uint32_t pair[2];
    awaits_answer &= size > 0;
    for (; size >= sizeof pair; payload += sizeof pair, size -= sizeof pair) {
        memcpy(pair, payload, sizeof pair);
        if (pair[1] == FOLLOW_NO_CHILDREN)
            children_are_unwanted = true;
        else if (awaits_answer)
            has_run_out |= !point_set(pair[0], pair[1]);
    }
}

static void ask_host(void)
{
    awaits_answer = true;
    record_stop(POINT_QUESTION, 0);
    while (awaits_answer && !thread_is_killed())
        cpu_wait_for_interrupt();
    awaits_answer = false;
    if (has_run_out)
        give_up("too little memory to record the program; give the machine more with --mem");
}

/* These two instructions can lead back to themselves with no other breakpoint on the way. So the
 * kernel does their work, and their breakpoints stay. */
static bool emulate(struct trap_frame *frame, const struct point *point)
{
    const struct address_space *space = current_process->space;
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
        record_registers(current_thread, POINT_NOTE, 0);
    passing[current_thread->slot] = emulate(frame, point) ? NULL : point;
}

/* A child may write to its code, as the lessons' RECORD does. It then gets a copy of the page with
 * no points in it, and is no longer recorded. So any int3 in a writable page is its own. */
static bool has_own_code(const struct trap_frame *frame)
{
    bool is_write = frame->vector == VECTOR_PAGE_FAULT && frame->error_code & PAGE_FAULT_WAS_WRITE;
    if (is_write && points_lift_page(READ_REGISTER(cr2)))
        recorder_program_ends(false);
    return !is_recorded() && page_lookup(current_process->space, frame->eip - 1) & PTE_WRITABLE;
}

bool recorder_claims_trap(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_SYSCALL || frame->vector == VECTOR_PAGE_FAULT)
        record_map_again();
    if (current_process->executable != executable)
        return false;
    if (frame->vector == VECTOR_SYSCALL && frame->syscall_number == __NR_execve)
        points_lift_all(); /* afterwards, this process could no longer reach them */
    if (current_process != first_process && children_are_unwanted)
        recorder_program_ends(false);
    if (current_process != first_process && has_own_code(frame))
        return false;

    struct point *point = frame->vector == VECTOR_BREAKPOINT ? point_at(frame->eip - 1) : NULL;
    if (!point)
        return false;
    frame->eip--;
    if (is_recorded())
        arrive_at(frame, point);
    else
        point_lift(point);                /* it then runs at full speed */
    frame->eip += point->covered == INT3; /* the program has an int3 of its own here */
    return point->covered != INT3;
}

void recorder_before_return(struct trap_frame *frame)
{
    struct point **point = &passing[current_thread->slot];
    if (!is_recorded())
        return;
    if (!has_asked)
        ask_host();
    has_asked = true;
    if (latest && latest != current_thread) { /* the host must know how far that one has come */
        record_registers(latest, RECORD_PAUSE, 0);
        record_map_again();
    }
    latest = current_thread;
    if (*point && (*point)->address != frame->eip)
        *point = NULL;
    points_plant(*point);
}

void recorder_note_signal(const struct signal_info *info)
{
    if (!recorder_is_recording() || !info->number)
        return;
    if (SIGNAL_BIT(info->number) & FAULT_SIGNALS) {
        record_map_again(); /* it may be another thread's turn since the last stop */
        record_stop(RECORD_FAULT, info->number);
    } else {
        record_registers(current_thread, RECORD_SIGNAL, info->number);
    }
    record_map_again(); /* the stack may grow for a handler */
}

void recorder_note_fork(struct process *child)
{
    struct process **place = place_of(NULL);
    if (!child || !recorder_is_recording() || children_are_unwanted)
        return;
    if (place)
        *place = child;
    record_registers(current_thread, RECORD_FORK, place ? child->pid : 0);
}

void recorder_step_aside(void)
{
    if (current_process->executable == executable)
        points_lift_all();
}

void recorder_thread_ends(void)
{
    if (recorder_is_recording())
        record_registers(current_thread, RECORD_THREAD_END, 0);
    passing[current_thread->slot] = NULL;
    if (latest == current_thread)
        latest = NULL;
    record_map_again();
}

void recorder_program_ends(bool by_exec)
{
    if (!is_recorded())
        return;
    record_registers(current_thread, by_exec ? RECORD_EXEC : RECORD_END, 0);
    records_flush();
    record_map_again();
    *place_of(current_process) = NULL;
    if (current_process == first_process)
        memset(recorded, 0, sizeof recorded);
    if (latest && !place_of(latest->process))
        latest = NULL;
}
