/* fork makes a child that is a copy of its parent. Whatever is not named here, the child does not
 * inherit: it starts with no pending signals, no timers and no CPU time. Of the threads, it gets
 * only the one that called fork. */
#include "kernel/files/descriptors.h"
#include "kernel/lifecycle/lifecycle.h"
#include "lib/events.h"
#include "lib/string.h"

/* Copies the parts of a process that need no memory of their own. */
static void inherit_process(struct process *child, const struct process *parent)
{
    child->group = parent->group;
    child->session = parent->session;
    child->start = parent->start;
    child->umask = parent->umask;
    child->working_directory = inode_hold(parent->working_directory);
    child->executable = inode_hold(parent->executable);
    memcpy(child->limits, parent->limits, sizeof child->limits);
    memcpy(child->signals.actions, parent->signals.actions, sizeof child->signals.actions);
}

void thread_inherit(struct thread *child)
{
    *child->frame = *current_thread->frame;
    child->frame->eax = 0; /* fork returns 0 in the child */
    fpu_save(&child->fpu);
    child->tls = current_thread->tls;
    child->signals.blocked = current_thread->signals.blocked;
    child->signals.alternate_stack = current_thread->signals.alternate_stack;
    thread_rename(child, current_thread->name);
    thread_wake(child);
}

struct process *process_fork(bool share_space)
{
    struct process *parent = current_process, *child = process_create();
    if (!child)
        return NULL;
    child->descriptors = descriptors_create(parent->descriptors);
    if (child->descriptors)
        child->space = share_space ? parent->space : space_fork(parent->space);
    if (!child->space) {
        descriptors_destroy(&child->descriptors);
        process_free(child);
        return NULL;
    }
    /* Nothing below can fail. The child cannot run until this thread yields. */
    child->parent = parent;
    child->borrows_space = share_space;
    if (share_space)
        child->space->users++;
    inherit_process(child, parent);
    thread_inherit(child->thread);
    event_process_created(child);
    return child;
}
