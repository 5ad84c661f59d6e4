#include "kernel/process/family.h"

#include "kernel/devices/frontend.h"
#include "kernel/process/process.h"
#include "lib/string.h"

#define LAST_PID 32767

struct list all_processes = {&all_processes, &all_processes};
struct list all_threads = {&all_threads, &all_threads};
unsigned process_count, thread_count;

static bool process_slot_is_taken[PROCESS_LIMIT], thread_slot_is_taken[THREAD_LIMIT];
static uint8_t tids_in_use[LAST_PID / 8 + 1]; /* a bit for each */

static void mark_tid(int tid, bool is_in_use)
{
    tids_in_use[tid / 8] = (tids_in_use[tid / 8] & ~(1 << tid % 8)) | is_in_use << tid % 8;
}

static bool number_is_taken(int number)
{
    for_each_process (process)
        if (process->pid == number || process->group == number || process->session == number)
            return true;
    return tids_in_use[number / 8] & 1 << number % 8;
}

static int take_tid(void)
{
    static int last;
    if (last == 0 && frontend->plays_init)
        last = INIT_PID;
    do
        last = last < LAST_PID ? last + 1 : INIT_PID + 1;
    while (number_is_taken(last));
    mark_tid(last, true);
    return last;
}

/* Each search goes on from the last, so that it does not get longer with the number of threads. */
static unsigned take_thread_slot(void)
{
    static unsigned slot;
    ASSERT(thread_count < THREAD_LIMIT);
    while (thread_slot_is_taken[slot])
        slot = (slot + 1) % THREAD_LIMIT;
    thread_slot_is_taken[slot] = true;
    return slot;
}

void thread_register(struct thread *thread)
{
    struct process *process = thread->process;
    thread->tid = take_tid();
    thread->slot = take_thread_slot();
    thread_count++;
    if (!process->thread) {
        process->thread = thread;
        list_init(&process->threads);
    }
    list_append(&process->threads, &thread->sibling);
    list_append(&all_threads, &thread->link);
}

void thread_unregister(struct thread *thread)
{
    if (thread->process)
        thread_leave_process(thread);
    list_remove(&thread->link);
    mark_tid(thread->tid, false);
    thread_slot_is_taken[thread->slot] = false;
    thread_count--;
}

void thread_rename(struct thread *thread, const char *name)
{
    size_t length = strnlen(name, sizeof thread->name - 1);
    memcpy(thread->name, name, length);
    thread->name[length] = '\0';
    if (thread->tid == thread->process->pid)
        memcpy(thread->process->name, thread->name, sizeof thread->name);
}

bool thread_is_alone(const struct thread *thread)
{
    return thread->sibling.next == thread->sibling.previous;
}

void thread_leave_process(struct thread *thread)
{
    struct process *process = thread->process;
    list_remove(&thread->sibling);
    process->thread = list_is_empty(&process->threads)
                          ? NULL
                          : CONTAINER_OF(process->threads.next, struct thread, sibling);
    thread->process = NULL;
}

void thread_become_first(struct thread *thread)
{
    mark_tid(thread->tid, false);
    thread->tid = thread->process->pid;
}

void process_register(struct process *process)
{
    process->pid = process->thread->tid;
    for (process->slot = 0; process_slot_is_taken[process->slot]; process->slot++)
        ASSERT(process->slot + 1 < PROCESS_LIMIT);
    process_slot_is_taken[process->slot] = true;
    process_count++;
    list_append(&all_processes, &process->link);
}

void process_unregister(struct process *process)
{
    list_remove(&process->link);
    process_slot_is_taken[process->slot] = false;
    process_count--;
}

struct thread *thread_find(int tid)
{
    for_each_thread (thread)
        if (thread->tid == tid && thread->process)
            return thread;
    return NULL;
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
