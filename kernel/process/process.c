/* The table of processes. */
#include "kernel/process/process.h"

#include "kernel/files/proc.h"
#include "kernel/host/link.h"
#include "lib/string.h"
#include "mm/kheap.h"
#include "mm/kmalloc.h"

#define LAST_PID 32767

struct list all_processes = {&all_processes, &all_processes};
struct process *current, *first_process;

/* What switch_stack pops from a new process's kernel stack. It "returns" into process_begin,
 * and that into trap_return, which finds the trap frame next. */
struct first_switch {
    uint32_t edi, esi, ebx, ebp;
    void (*begin)(void);
    void (*then)(void);
    struct trap_frame frame;
};

static void process_begin(void)
{
    schedule_arrive();
    trap_prepare_return(current->frame);
}

struct process *process_create(const struct process *model)
{
    struct process *process = kmalloc(sizeof *process);
    char *stack = process ? kheap_alloc_pages(KERNEL_STACK_PAGES) : NULL;
    if (!stack) {
        kfree(process);
        return NULL;
    }
    const size_t copied = offsetof(struct process, link);
    const size_t copied_signals = offsetof(struct signal_state, need_attention);
    memcpy(process, model, copied);
    memset(&process->link, 0, offsetof(struct process, signals) - copied);
    memcpy(&process->signals, &model->signals, copied_signals);
    memset(&process->signals.need_attention, 0, sizeof process->signals - copied_signals);

    struct first_switch *start = (void *)(stack + KERNEL_STACK_PAGES * PAGE_SIZE - sizeof *start);
    *start = (struct first_switch){.begin = process_begin, .then = trap_return};
    process->kernel_stack = stack;
    process->saved_esp = (uint32_t)start;
    process->frame = &start->frame;
    return process;
}

static bool number_is_taken(int number)
{
    for_each_process (process)
        if (process->pid == number || process->group == number || process->session == number)
            return true;
    return false;
}

void process_admit(struct process *process)
{
    static int last_pid;
    /* Under `cutaway run` the program is an ordinary process, and the kernel plays init. */
    if (last_pid == 0 && link_is_up)
        last_pid = INIT_PID;
    do
        last_pid = last_pid < LAST_PID ? last_pid + 1 : INIT_PID + 1;
    while (number_is_taken(last_pid));
    process->pid = last_pid;
    list_append(&all_processes, &process->link);
}

void process_free(struct process *process)
{
    if (process->pid)
        list_remove(&process->link);
    proc_forget(process);
    kheap_free_pages(process->kernel_stack);
    kfree(process);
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

struct usage process_usage(const struct process *process)
{
    const struct address_space *space = process->space;
    struct usage usage = process->usage;
    usage.cpu_time = process_cpu_time(process);
    if (space)
        usage.most_resident = MAX(usage.most_resident, MAX(space->most_resident, space->resident));
    return usage;
}

static uint32_t limit_of(const struct process *process, int resource)
{
    return MIN(process->limits[resource].rlim_cur, UINT32_MAX);
}

void process_apply_limits(const struct process *process, struct address_space *space)
{
    space->stack_limit = limit_of(process, RLIMIT_STACK);
    space->limit.total = limit_of(process, RLIMIT_AS);
    space->limit.data = limit_of(process, RLIMIT_DATA);
    space->limit.locked = limit_of(process, RLIMIT_MEMLOCK);
}

void process_doom(struct process *process, enum doom doom)
{
    if (process->doom == DOOM_NONE)
        process->doom = doom;
    signal_send(process, kernel_signal(SIGKILL));
}
