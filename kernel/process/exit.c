/* The end of a process. What it owns is freed at once; its status stays, as a zombie, until its
 * parent has collected it (wait.c). */
#include "kernel/explain/explain.h"
#include "kernel/files/inode.h"
#include "kernel/gdb/gdb.h"
#include "kernel/host/link.h"
#include "kernel/log.h"
#include "kernel/process/process.h"
#include "kernel/syscall/syscall.h"

#define LAST_WORDS (200 * MILLISECOND)

void process_change_space(struct address_space *next)
{
    current->usage.most_resident = process_usage(current).most_resident;
    space_activate(next);
    if (current->space)
        space_release(current->space);
    current->space = next;
    current->borrows_space = false;
    wake_all(current);
}

static bool is_unwanted_by(const struct process *parent)
{
    const struct signal_action *action = &parent->signals.actions[SIGCHLD];
    return action->handler == HANDLER_IGNORE || action->flags & SA_NOCLDWAIT;
}

void process_tell_parent(struct process *process, int status, int code, int value)
{
    struct process *parent = process->parent;
    process->status = status;
    process->status_is_news = true;
    if (!parent)
        return;
    if (process->state == ZOMBIE || !(parent->signals.actions[SIGCHLD].flags & SA_NOCLDSTOP))
        signal_send(parent, (struct signal_info){SIGCHLD, 0, code, {process->pid}, USER_ID, value});
    wake_all(&parent->status);
    if (process->state == ZOMBIE && is_unwanted_by(parent))
        process->parent = NULL;
}

static void announce_end(struct process *process, int status)
{
    int signal = status & 0x7F;
    process_tell_parent(process, status, signal ? CLD_KILLED : CLD_EXITED, signal ?: status >> 8);
}

static void give_children_to_init(void)
{
    struct process *init = process_find(INIT_PID);
    for (struct process *child = process_after(&all_processes), *next; child; child = next) {
        next = process_after(&child->link);
        if (child->parent != current)
            continue;
        child->parent = init;
        if (child->state == ZOMBIE)
            announce_end(child, child->status);
        if (child->state == ZOMBIE && !child->parent)
            process_free(child);
    }
}

static unsigned others_in(enum process_state state)
{
    unsigned count = 0;
    for_each_process (process)
        count += process != current && process->state == state;
    return count;
}

static _Noreturn void end_the_machine(int status)
{
    /* A parent that does not wait would silence its children, though on Linux they go on. */
    if (link_is_up && current->doom == DOOM_NONE) {
        give_children_to_init();
        gdb_wait_for_detach();
        for (nanoseconds_t end = clock_now() + LAST_WORDS;
             others_in(RUNNABLE) && clock_now() < end;)
            yield();
    }
    unsigned left = others_in(RUNNABLE) + others_in(SLEEPING) + others_in(STOPPED);
    if (left)
        log_line("%u other process%s had not ended", left, left == 1 ? "" : "es");
    if (status != 0)
        syscall_report_missing();
    log_verdict(status);
}

void process_exit(int status)
{
    gdb_report_exit(status);
    descriptors_close_all(&current->descriptors);
    process_change_space(NULL);
    if (current == first_process)
        end_the_machine(status);

    inode_release(current->working_directory);
    inode_release(current->executable);
    give_children_to_init();
    current->state = ZOMBIE;
    announce_end(current, status);
    yield();
    panic("a zombie ran");
}

long sys_exit(int code)
{
    explain_exit();
    process_exit((code & 0xFF) << 8);
}

long sys_exit_group(int code)
{
    return sys_exit(code);
}
