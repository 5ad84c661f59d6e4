/* The end of a process. What it owns is freed at once; its status stays, as a zombie, until its
 * parent has collected it (wait.c). */
#include "kernel/devices/log.h"
#include "kernel/files/descriptors.h"
#include "kernel/files/proc.h"
#include "kernel/lifecycle/lifecycle.h"
#include "lib/events.h"

#define TIME_FOR_ORPHANS (200 * MILLISECOND)

void process_reap(struct process *zombie)
{
    ASSERT(!zombie->thread);
    proc_forget(zombie);
    process_free(zombie);
}

/* Tells the parent of ZOMBIE that it has ended. If no parent will wait for it, it goes at once. */
static void announce_end(struct process *zombie, int status)
{
    int signal = status & 0x7F;
    process_tell_parent(zombie, status, signal ? CLD_KILLED : CLD_EXITED, signal ?: status >> 8);
    if (!zombie->parent)
        process_reap(zombie);
}

static void give_children_to_init(void)
{
    struct process *init = process_find(INIT_PID);
    for (struct list *link = all_processes.next; link != &all_processes;) {
        struct process *child = CONTAINER_OF(link, struct process, link);
        link = link->next; /* now, since the child may be freed */
        if (child->parent != current_process)
            continue;
        child->parent = init;
        if (!child->thread)
            announce_end(child, child->status);
    }
}

static _Noreturn void end_the_machine(int status)
{
    /* A parent that does not wait would silence its children, though on Linux they go on. */
    if (frontend->plays_init && current_process->kill_reason == KILL_NONE) {
        give_children_to_init();
        event_first_process_ended();
        for (nanoseconds_t end = clock_now() + TIME_FOR_ORPHANS;
             !list_is_empty(&run_queue) && clock_now() < end;)
            yield();
    }
    unsigned left = 0;
    for_each_process (process)
        left += process != current_process && process->thread;
    if (left)
        log_line("%u other process%s had not ended", left, left == 1 ? "" : "es");
    event_machine_stops(status);

    char number[12];
    format_text(number, sizeof number, "%d", status);
    if (status & 0x7F)
        log_line("signal %s", signal_name(status & 0x7F));
    else
        log_line("exit %d", status >> 8);
    stop_machine(VERDICT_STATUS, number);
}

void process_exit(int status)
{
    struct process *process = current_process;
    if (current_thread->signals.must_end) /* another thread has been quicker */
        thread_exit();
    thread_remain_alone();
    event_process_ends(status);
    descriptors_destroy(&process->descriptors);
    process_change_space(NULL);
    if (process == first_process)
        end_the_machine(status);

    inode_release(process->working_directory);
    inode_release(process->executable);
    give_children_to_init();

    /* The thread parts from its process, which is then a zombie. */
    process->usage.cpu_time = process_cpu_time(process);
    thread_leave_process(current_thread);
    current_process = NULL;
    current_thread->state = ENDED;
    announce_end(process, status);
    yield();
    panic("a thread ran after it had ended");
}
