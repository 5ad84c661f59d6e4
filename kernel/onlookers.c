/* Passes each event that the core announces (lib/events.h) to the onlookers that care about it. */
#include "boot/boot_options.h"
#include "kernel/check/check.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/history.h"
#include "kernel/explain/threads.h"
#include "kernel/gdb/gdb.h"
#include "kernel/host/collect.h"
#include "kernel/host/launch.h"
#include "kernel/host/link.h"
#include "kernel/process/seeded.h"
#include "kernel/recorder/recorder.h"
#include "lib/events.h"

/* In most runs nobody looks at each trap, and one test then spares a system call all the others. */
static bool traps_are_watched;

static bool logs_calls(void)
{
    return boot_options.syscalls || (recorder_is_on && recorder_is_recording());
}

static bool logs_faults(void)
{
    return boot_options.faults || (recorder_is_on && recorder_is_recording());
}

static void receive_from_host(enum message_type type, const char *payload, size_t size)
{
    if (type == MESSAGE_POINTS)
        recorder_receive(type, payload, size);
    else
        gdb_receive(type, payload, size);
}

void event_boot_options_read(void)
{
    if (boot_options.hosted && link_open(receive_from_host))
        frontend = &host_frontend;
    if (boot_options.failalloc)
        failing_allocations_start();
}

void event_memory_ready(void)
{
    if (CHECKED) {
        leaks_start();
        user_pointers_forbid();
    }
}

void event_first_program_loaded(void)
{
    traps_are_watched = CHECKED || boot_options.syscalls || schedule_is_seeded ||
                        launch.wishes & (WAIT_FOR_GDB | RECORD);
    if (launch.wishes & WAIT_FOR_GDB)
        gdb_attach();
    if (launch.wishes & RECORD)
        recorder_start();
}

void event_first_process_ended(void)
{
    gdb_wait_for_detach();
}

void event_machine_stops(int status)
{
    if (status != 0)
        missing_calls_report();
    collect_send();
    if (CHECKED)
        leaks_check();
}

bool event_trap_begins(struct trap_frame *frame)
{
    if (!traps_are_watched)
        return false;
    if (schedule_is_seeded)
        seeded_trap_begins(frame);
    if (CHECKED)
        user_pointers_forbid_again();
    if (gdb_is_attached && gdb_claims_trap(frame))
        return true;
    if (recorder_is_on && recorder_claims_trap(frame))
        return true;
    if (logs_calls() && frame->vector == VECTOR_SYSCALL)
        syscall_log_begin(frame);
    return false;
}

void event_trap_ends(struct trap_frame *frame)
{
    if (!traps_are_watched)
        return;
    if (boot_options.syscalls || recorder_is_on)
        syscall_log_end(frame);
    if (gdb_is_attached)
        gdb_after_trap(frame);
    if (schedule_is_seeded && frame->vector == VECTOR_SYSCALL)
        seeded_call_ends();
}

void event_program_resumes(struct trap_frame *frame)
{
    if (!traps_are_watched)
        return;
    if (gdb_is_attached)
        gdb_before_return(frame);
    if (recorder_is_on)
        recorder_before_return(frame);
    if (schedule_is_seeded)
        seeded_program_resumes();
}

void event_call_is_missing(const struct trap_frame *frame)
{
    missing_calls_note(frame);
}

void event_fault_begins(uint32_t address, bool is_write)
{
    latest_fault_address = address;
    if (logs_faults())
        fault_log_begin(address, is_write, false);
}

void event_copy_faults(const struct address_space *space, uint32_t address, bool is_write)
{
    if (logs_faults() && space == current_process->space) /* not one that is being built */
        fault_log_begin(address, is_write, true);
}

void event_fault_ends(int outcome)
{
    if (logs_faults())
        fault_log_end(outcome);
}

void event_page_joins_queue(const struct resident *page)
{
    swap_log_joining(page);
}

void event_page_leaves_queue(const struct resident *page)
{
    swap_log_leaving(page);
}

void event_page_evicted(struct resident *page, bool was_written)
{
    if (current_process && logs_faults())
        swap_log_eviction(page, was_written);
}

void event_swap_reset(void)
{
    swap_log_reset();
}

void event_memory_unmapped(const char *call, uint32_t start, uint32_t end)
{
    history_note_unmap(call, start, end);
}

void event_memory_refused(const char *call, uint32_t size, int error)
{
    history_note_refusal(call, size, error);
}

void event_signal_taken(struct signal_info *info)
{
    if (gdb_is_attached)
        gdb_intercept_signal(info);
    if (recorder_is_on)
        recorder_note_signal(info);
}

void event_handler_entered(void)
{
    if (gdb_is_attached)
        gdb_step_is_done();
}

void event_signal_kills(const struct signal_info *info)
{
    recorder_step_aside();
    recorder_program_ends(false);
    if (explain_death(info))
        gdb_examine(info->number);
}

void event_process_created(struct process *process)
{
    failing_allocations_forget(process);
    history_create(process);
    threads_note_process(process);
}

void event_fork_begins(void)
{
    gdb_before_fork();
}

void event_fork_ends(struct process *child)
{
    gdb_after_fork(child);
    recorder_note_fork(child);
}

void event_program_replaced(void)
{
    history_clear();
    threads_note_exec();
    gdb_after_exec();
    recorder_program_ends(true);
}

void event_program_exits(void)
{
    recorder_program_ends(false);
    if (explain_exit())
        gdb_examine(SIGTRAP);
}

void event_process_ends(int status)
{
    recorder_program_ends(false);
    gdb_report_exit(status);
    history_destroy();
    threads_forget_current();
}

void event_thread_created(struct thread *thread)
{
    threads_note_creation(thread);
    if (gdb_is_attached)
        gdb_after_clone(thread);
}

void event_thread_ends(void)
{
    recorder_thread_ends();
    threads_forget_current();
    if (gdb_is_attached)
        gdb_thread_ends();
    if (boot_options.deadlocks)
        deadlock_check_before_end();
}

void event_futex_wait_begins(void)
{
    if (boot_options.deadlocks)
        deadlock_check_before_wait();
}
