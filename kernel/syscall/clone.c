/* clone makes a process or a thread. fork and vfork are two forms of it. */
#include <linux/sched.h>

#include "kernel/lifecycle/lifecycle.h"
#include "kernel/process/user.h"
#include "lib/events.h"
#include "mm/user_copy.h"

/* Linux can share each of these alone. Here a thread shares them all, and a process none. */
#define SHARED_BY_THREADS (CLONE_THREAD | CLONE_SIGHAND | CLONE_FILES | CLONE_FS)
#define OPTIONS                                                                                 \
    (CSIGNAL | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | \
     CLONE_SYSVSEM | CLONE_DETACHED | CLONE_UNTRACED)

struct request {
    uint32_t flags;
    vaddr_t stack, parent_tid, child_tid;
    struct tls_segments tls;
};

/* Sets the segment of TLS that the struct user_desc at ADDRESS describes. */
static int set_tls(struct tls_segments *tls, vaddr_t address, bool may_choose_entry)
{
    struct user_desc wanted;
    if (copy_from_user(&wanted, address, sizeof wanted))
        return -EFAULT;

    unsigned slot = wanted.entry_number - TLS_FIRST_ENTRY;
    if (wanted.entry_number == -1u && may_choose_entry) {
        for (slot = 0; slot < TLS_ENTRIES && tls->descriptors[slot];)
            slot++;
        if (slot == TLS_ENTRIES)
            return -ESRCH;
        if (put_user_word(address, TLS_FIRST_ENTRY + slot))
            return -EFAULT;
    }
    if (slot >= TLS_ENTRIES || wanted.contents > MODIFY_LDT_CONTENTS_STACK)
        return -EINVAL;
    tls->descriptors[slot] = segment_for_tls(&wanted);
    return 0;
}

/* A register may name a segment that has just gone. */
static void check_segments(void)
{
    trap_frame_sanitise(current_thread->frame);
}

long sys_set_thread_area(vaddr_t address)
{
    int error = set_tls(&current_thread->tls, address, true);
    segments_set_tls(&current_thread->tls);
    check_segments();
    return error;
}

static void wait_for_space(int borrower)
{
    const struct process *child;
    while ((child = process_find(borrower)) && child->borrows_space && sleep_unless_killed(child))
        continue;
}

static void apply_options(struct thread *child, const struct request *request)
{
    if (request->stack)
        child->frame->esp = request->stack;
    if (request->flags & CLONE_SETTLS) {
        child->tls = request->tls;
        child->start = check_segments;
    }
    if (request->flags & CLONE_CHILD_CLEARTID)
        child->tid_to_clear = request->child_tid;
    if (request->flags & CLONE_CHILD_SETTID)
        space_write(child->process->space, request->child_tid, &child->tid, sizeof child->tid);
    if (request->flags & CLONE_PARENT_SETTID)
        put_user_word(request->parent_tid, child->tid);
}

static long clone_process(const struct request *request)
{
    bool shares_space = request->flags & CLONE_VM;
    event_fork_begins();
    struct process *child = process_fork(shares_space);
    long result = child ? child->pid : -ENOMEM;
    if (child)
        apply_options(child->thread, request);
    if (child && shares_space)
        wait_for_space(child->pid);
    event_fork_ends(shares_space ? NULL : child);
    return result;
}

static long clone_thread(const struct request *request)
{
    if (thread_is_killed())
        return -EINTR; /* the new thread would outlive the order to end */
    struct thread *child = thread_create(current_process);
    if (!child)
        return -ENOMEM;
    thread_inherit(child);
    child->signals.alternate_stack = (struct signal_stack){0}; /* two cannot use the same one */
    child->signals.need_attention = true;                      /* a signal may be waiting already */
    apply_options(child, request);
    event_thread_created(child);
    return child->tid;
}

static int check_flags(uint32_t flags)
{
    if ((flags & CLONE_THREAD && !(flags & CLONE_SIGHAND)) ||
        (flags & CLONE_SIGHAND && !(flags & CLONE_VM)))
        return -EINVAL;
    uint32_t kind = flags & ~OPTIONS;
    bool is_process = kind == 0 || kind == CLONE_VFORK || kind == (CLONE_VM | CLONE_VFORK);
    return is_process || kind == (CLONE_VM | SHARED_BY_THREADS) ? 0 : -ENOSYS;
}

long sys_clone(uint32_t flags, vaddr_t stack, vaddr_t parent_tid, vaddr_t tls, vaddr_t child_tid)
{
    struct request request = {flags, stack, parent_tid, child_tid, current_thread->tls};
    int error = check_flags(flags) ?: limits_check_clone(flags & CLONE_THREAD);
    if (error || (flags & CLONE_SETTLS && (error = set_tls(&request.tls, tls, false))))
        return error;
    return flags & CLONE_THREAD ? clone_thread(&request) : clone_process(&request);
}

long sys_fork(void)
{
    return sys_clone(SIGCHLD, 0, 0, 0, 0);
}

long sys_vfork(void)
{
    return sys_clone(CLONE_VM | CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
}
