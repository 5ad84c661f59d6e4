#include "kernel/process/process.h"

#include "mm/kmalloc.h"

struct process *first_process;

struct process *process_create(void)
{
    struct process *process = kmalloc_zeroed(sizeof *process);
    if (!process || !thread_create(process)) {
        kfree(process);
        return NULL;
    }
    process_register(process);
    return process;
}

void process_free(struct process *process)
{
    ASSERT(!process->space && !process->descriptors && !process->proc_directory);
    if (process->thread)
        thread_free(process->thread);
    process_unregister(process);
    kfree(process);
}

void process_change_space(struct address_space *next)
{
    struct process *process = current_process;
    process->usage.most_resident = process_usage(process).most_resident;
    space_activate(next);
    if (process->space)
        space_release(process->space);
    process->space = next;
    process->borrows_space = false;
    wake_all(process); /* a parent in vfork waits for this */
}
