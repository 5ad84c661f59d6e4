/* Questions about scheduling. There is one CPU, and every thread has the ordinary policy. */
#include <linux/sched.h>

#include "kernel/process/process.h"
#include "kernel/process/user.h"

#define ONLY_CPU 1u /* as a set of CPUs */

static int check_thread(int tid)
{
    return tid < 0 ? -EINVAL : tid && !thread_find(tid) ? -ESRCH : 0;
}

static bool is_real_time(int policy)
{
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

long sys_sched_yield(void)
{
    yield();
    return 0;
}

long sys_sched_getaffinity(int tid, size_t size, vaddr_t result)
{
    if (size < sizeof(uint32_t) || size % sizeof(uint32_t))
        return -EINVAL;
    if (check_thread(tid))
        return -ESRCH;
    return put_user_word(result, ONLY_CPU) ?: (long)sizeof(uint32_t);
}

long sys_sched_setaffinity(int tid, size_t size, vaddr_t wanted)
{
    uint32_t set = 0;
    if (copy_from_user(&set, wanted, MIN(size, sizeof set)))
        return -EFAULT;
    return check_thread(tid) ? -ESRCH : set & ONLY_CPU ? 0 : -EINVAL;
}

long sys_getcpu(vaddr_t cpu, vaddr_t node)
{
    return (cpu && put_user_word(cpu, 0)) || (node && put_user_word(node, 0)) ? -EFAULT : 0;
}

long sys_sched_get_priority_min(int policy)
{
    bool is_ordinary = policy == SCHED_NORMAL || policy == SCHED_BATCH || policy == SCHED_IDLE;
    return is_real_time(policy) ? 1 : is_ordinary || policy == SCHED_DEADLINE ? 0 : -EINVAL;
}

long sys_sched_get_priority_max(int policy)
{
    return is_real_time(policy) ? 99 : sys_sched_get_priority_min(policy);
}

long sys_sched_getscheduler(int tid)
{
    return check_thread(tid) ?: SCHED_NORMAL;
}

long sys_sched_getparam(int tid, vaddr_t priority)
{
    return priority ? check_thread(tid) ?: put_user_word(priority, 0) : -EINVAL;
}

long sys_sched_setscheduler(int tid, int policy, vaddr_t wanted)
{
    int priority;
    if (!wanted || sys_sched_get_priority_min(policy) < 0)
        return -EINVAL;
    int error = copy_from_user(&priority, wanted, sizeof priority) ?: check_thread(tid);
    if (error)
        return error;
    if (priority < sys_sched_get_priority_min(policy) ||
        priority > sys_sched_get_priority_max(policy))
        return -EINVAL;
    return policy == SCHED_NORMAL ? 0 : -EPERM;
}

long sys_sched_setparam(int tid, vaddr_t wanted)
{
    return sys_sched_setscheduler(tid, SCHED_NORMAL, wanted);
}
