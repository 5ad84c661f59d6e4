#include "kernel/process/family.h"

#include "kernel/devices/frontend.h"
#include "kernel/process/process.h"

#define LAST_PID 32767

static bool slot_is_taken[PROCESS_LIMIT];

static bool number_is_taken(int number)
{
    for_each_process (process)
        if (process->pid == number || process->group == number || process->session == number)
            return true;
    return false;
}

void process_take_numbers(struct process *process)
{
    static int last_pid;
    if (last_pid == 0 && frontend->plays_init)
        last_pid = INIT_PID;
    do
        last_pid = last_pid < LAST_PID ? last_pid + 1 : INIT_PID + 1;
    while (number_is_taken(last_pid));
    process->pid = last_pid;

    for (process->slot = 0; slot_is_taken[process->slot]; process->slot++)
        ASSERT(process->slot + 1 < PROCESS_LIMIT);
    slot_is_taken[process->slot] = true;
}

void process_return_numbers(const struct process *process)
{
    slot_is_taken[process->slot] = false;
}

unsigned process_count(void)
{
    unsigned count = 0;
    for_each_process (process)
        count++;
    return count;
}

struct process *process_find(int pid)
{
    for_each_process (process)
        if (process->pid == pid)
            return process;
    return NULL;
}

struct process *process_in_group(int group)
{
    for_each_process (process)
        if (process->group == group)
            return process;
    return NULL;
}

int process_parent_pid(const struct process *process)
{
    return process->parent ? process->parent->pid : process->pid == INIT_PID ? 0 : INIT_PID;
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
    if (!process->thread || !(parent->signals.actions[SIGCHLD].flags & SA_NOCLDSTOP))
        signal_send(parent, (struct signal_info){SIGCHLD, 0, code, {process->pid}, USER_ID, value});
    wake_all(&parent->status);
    if (!process->thread && is_unwanted_by(parent))
        process->parent = NULL;
}
