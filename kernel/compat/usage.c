/* Resources: how much a process may use, and has used. */
#include <linux/sysinfo.h>
#include <linux/times.h>

#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "mm/swap/swap.h"

#define CLOCK_TICK (10 * MILLISECOND) /* AT_CLKTCK */

static int set_limit(struct process *process, unsigned resource, struct rlimit64 limit)
{
    if (resource >= RLIM_NLIMITS || limit.rlim_cur > limit.rlim_max)
        return -EINVAL;
    if (limit.rlim_max > process->limits[resource].rlim_max)
        return -EPERM;
    process->limits[resource] = limit;
    if (process == current_process) /* another's apply when it next runs */
        limits_apply(process, process->space);
    return 0;
}

long sys_prlimit64(int pid, unsigned resource, vaddr_t new, vaddr_t old)
{
    struct process *process = pid ? process_find(pid) : current_process;
    struct rlimit64 limit;
    if (new &&copy_from_user(&limit, new, sizeof limit))
        return -EFAULT;
    if (!process)
        return -ESRCH;
    if (resource >= RLIM_NLIMITS)
        return -EINVAL;
    struct rlimit64 previous = process->limits[resource];
    int error = new ? set_limit(process, resource, limit) : 0;
    return error || !old ? error : copy_to_user(old, &previous, sizeof previous);
}

long sys_ugetrlimit(unsigned resource, vaddr_t result)
{
    if (resource >= RLIM_NLIMITS)
        return -EINVAL;
    const struct rlimit64 *wide = &current_process->limits[resource];
    struct rlimit limit = {MIN(wide->rlim_cur, RLIM_INFINITY), MIN(wide->rlim_max, RLIM_INFINITY)};
    return copy_to_user(result, &limit, sizeof limit);
}

static uint64_t widen(uint32_t limit)
{
    return limit == RLIM_INFINITY ? RLIM64_INFINITY : limit;
}

long sys_setrlimit(unsigned resource, vaddr_t new)
{
    struct rlimit limit;
    if (copy_from_user(&limit, new, sizeof limit))
        return -EFAULT;
    return set_limit(current_process, resource,
                     (struct rlimit64){widen(limit.rlim_cur), widen(limit.rlim_max)});
}

long sys_getrusage(int who, vaddr_t result)
{
    if (who == RUSAGE_CHILDREN)
        return usage_to_user(result, current_process->children_usage);
    if (who != RUSAGE_SELF && who != RUSAGE_THREAD)
        return -EINVAL;
    struct usage usage = process_usage(current_process);
    if (who == RUSAGE_THREAD)
        usage.cpu_time = thread_cpu_time(current_thread);
    return usage_to_user(result, usage);
}

long sys_times(vaddr_t result)
{
    struct tms times = {
        .tms_utime = process_cpu_time(current_process) / CLOCK_TICK,
        .tms_cutime = current_process->children_usage.cpu_time / CLOCK_TICK,
    };
    if (result && copy_to_user(result, &times, sizeof times))
        return -EFAULT;
    return clock_now() / CLOCK_TICK;
}

long sys_sysinfo(vaddr_t result)
{
    struct sysinfo facts = {
        .uptime = (clock_now() + SECOND - 1) / SECOND, /* Linux rounds it up */
        .totalram = frames_total * PAGE_SIZE,
        .freeram = frames_free * PAGE_SIZE,
        .totalswap = swap_slots_total * PAGE_SIZE,
        .freeswap = swap_slots_free * PAGE_SIZE,
        .procs = thread_count,
        .mem_unit = 1,
    };
    return copy_to_user(result, &facts, sizeof facts);
}
