/* fork, vfork, and the forms of clone that glibc makes them from. */
#include <linux/sched.h>

#include "kernel/files/inode.h"
#include "kernel/gdb/gdb.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "mm/frame.h"
#include "mm/user_copy.h"

#define UNDERSTOOD_FLAGS                                                           \
    (CSIGNAL | CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | \
     CLONE_CHILD_CLEARTID)

/* Endless forking stops here, while the processes that exist can still copy a few pages each. */
static bool memory_is_scarce(void)
{
    return frame_free_count() < 16 * process_count();
}

static struct process *copy_current(bool borrow_space)
{
    fpu_save(&current->fpu);
    struct process *child = process_create(current);
    if (!child)
        return NULL;
    child->space = borrow_space ? current->space : space_fork(current->space);
    if (!child->space) {
        process_free(child);
        return NULL;
    }
    /* Nothing below can fail. */
    child->borrows_space = borrow_space;
    child->space->users += borrow_space;
    child->parent = current;
    inode_hold(child->working_directory);
    inode_hold(child->executable);
    descriptors_copy(&child->descriptors, &current->descriptors);
    history_copy(&child->history, &current->history);
    *child->frame = *current->frame;
    child->frame->eax = 0; /* the child's one difference */
    process_admit(child);
    return child;
}

static void wait_for_space(int borrower)
{
    const struct process *child;
    while ((child = process_find(borrower)) && child->borrows_space && sleep_deeply_on(child))
        continue;
}

static long clone(uint32_t flags, vaddr_t stack, vaddr_t parent_tid, vaddr_t child_tid)
{
    struct process *child = copy_current(flags & CLONE_VM);
    if (!child)
        return -ENOMEM;
    int pid = child->pid;
    if (stack)
        child->frame->esp = stack;
    if (flags & CLONE_CHILD_SETTID)
        space_write(child->space, child_tid, &pid, sizeof pid);
    if (flags & CLONE_PARENT_SETTID)
        put_user_word(parent_tid, pid);
    if (flags & CLONE_VM)
        wait_for_space(pid);
    else
        gdb_report_fork(child);
    return pid;
}

long sys_clone(uint32_t flags, vaddr_t stack, vaddr_t parent_tid, vaddr_t tls, vaddr_t child_tid)
{
    (void)tls;
    /* Two processes share memory only while one of them waits: there are no threads. */
    if (flags & ~UNDERSTOOD_FLAGS || (flags & CLONE_VM && !(flags & CLONE_VFORK)))
        return -ENOSYS;
    if (process_count() >= MIN(PROCESS_LIMIT, current->limits[RLIMIT_NPROC].rlim_cur))
        return -EAGAIN;
    if (memory_is_scarce())
        return -ENOMEM;

    gdb_before_fork();
    long result = clone(flags, stack, parent_tid, child_tid);
    gdb_after_fork();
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
