/* fork, vfork, and the forms of clone that glibc makes them from. */
#include <linux/sched.h>

#include "kernel/lifecycle/lifecycle.h"
#include "kernel/process/user.h"
#include "lib/events.h"
#include "mm/user_copy.h"

#define UNDERSTOOD_FLAGS                                                           \
    (CSIGNAL | CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | \
     CLONE_CHILD_CLEARTID)

static void wait_for_space(int borrower)
{
    const struct process *child;
    while ((child = process_find(borrower)) && child->borrows_space && sleep_unless_killed(child))
        continue;
}

static struct process *clone(uint32_t flags, vaddr_t stack, vaddr_t parent_tid, vaddr_t child_tid)
{
    struct process *child = process_fork(flags & CLONE_VM);
    if (!child)
        return NULL;
    if (stack)
        child->thread->frame->esp = stack;
    if (flags & CLONE_CHILD_SETTID)
        space_write(child->space, child_tid, &child->pid, sizeof child->pid);
    if (flags & CLONE_PARENT_SETTID)
        put_user_word(parent_tid, child->pid);
    return child;
}

long sys_clone(uint32_t flags, vaddr_t stack, vaddr_t parent_tid, vaddr_t tls, vaddr_t child_tid)
{
    (void)tls;
    /* Two processes share memory only while one of them waits: a process has just one thread. */
    if (flags & ~UNDERSTOOD_FLAGS || (flags & CLONE_VM && !(flags & CLONE_VFORK)))
        return -ENOSYS;
    int error = limits_check_fork();
    if (error)
        return error;

    event_fork_begins();
    struct process *child = clone(flags, stack, parent_tid, child_tid);
    long result = child ? child->pid : -ENOMEM;
    if (child && flags & CLONE_VM)
        wait_for_space(child->pid);
    event_fork_ends(flags & CLONE_VM ? NULL : child);
    return result;
}

long sys_fork(void)
{
    return sys_clone(SIGCHLD, 0, 0, 0, 0);
}

long sys_vfork(void)
{
    return sys_clone(CLONE_VM | CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
}
