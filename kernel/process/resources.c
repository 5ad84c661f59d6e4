#include "kernel/process/resources.h"

#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "mm/swap/swap.h"

void limits_set_defaults(struct process *process)
{
    struct rlimit64 *limits = process->limits;
    for (int resource = 0; resource < RLIM_NLIMITS; resource++)
        limits[resource] = (struct rlimit64){RLIM64_INFINITY, RLIM64_INFINITY};
    limits[RLIMIT_STACK].rlim_cur = 8 * MB;
    limits[RLIMIT_CORE].rlim_cur = 0;
    limits[RLIMIT_MEMLOCK] = (struct rlimit64){8 * MB, 8 * MB};
    limits[RLIMIT_NOFILE] = (struct rlimit64){DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT};
    limits[RLIMIT_NPROC] = (struct rlimit64){THREAD_LIMIT, THREAD_LIMIT};
    limits[RLIMIT_SIGPENDING] = (struct rlimit64){REALTIME_QUEUE_LIMIT, REALTIME_QUEUE_LIMIT};
}

static uint32_t limit_of(const struct process *process, int resource)
{
    return MIN(process->limits[resource].rlim_cur, UINT32_MAX);
}

void limits_apply(const struct process *process, struct address_space *space)
{
    if (!space)
        return;
    space->stack_limit = limit_of(process, RLIMIT_STACK);
    space->policy.limit.total = limit_of(process, RLIMIT_AS);
    space->policy.limit.data = limit_of(process, RLIMIT_DATA);
    space->policy.limit.locked = limit_of(process, RLIMIT_MEMLOCK);
}

int limits_check_clone(bool is_for_thread)
{
    /* As on Linux, RLIMIT_NPROC counts threads and zombies. */
    unsigned count = thread_count;
    for_each_process (process)
        count += !process->thread;
    if (count >= MIN(THREAD_LIMIT, limit_of(current_process, RLIMIT_NPROC)) ||
        (!is_for_thread && process_count >= PROCESS_LIMIT))
        return -EAGAIN;
    /* Endless cloning stops here, while those that exist can still touch a few pages each. */
    uint32_t frames = frames_free + MIN(swap_frames_held, swap_slots_free);
    return frames < 12 * process_count + 4 * count ? -ENOMEM : 0;
}

nanoseconds_t process_cpu_time(const struct process *process)
{
    nanoseconds_t time = process->usage.cpu_time; /* that of the threads that have ended */
    for_each_thread_of (thread, process)
        time += thread_cpu_time(thread);
    return time;
}

struct usage process_usage(const struct process *process)
{
    struct usage usage = process->usage;
    usage.cpu_time = process_cpu_time(process);
    if (process->space)
        usage.most_resident = MAX(usage.most_resident, process->space->most_resident);
    return usage;
}

int usage_to_user(vaddr_t result, struct usage usage)
{
    struct rusage facts = {
        .ru_utime = {usage.cpu_time / SECOND, usage.cpu_time % SECOND / MICROSECOND},
        .ru_maxrss = usage.most_resident * (PAGE_SIZE / KB),
        .ru_minflt = usage.page_faults - usage.major_faults,
        .ru_majflt = usage.major_faults,
    };
    return copy_to_user(result, &facts, sizeof facts);
}
