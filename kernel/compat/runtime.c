/* What a C library asks for while it starts, for the sake of threads that will never come. */
#include <linux/futex.h>
#include <linux/random.h>

#include "kernel/devices/random.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/syscall/time.h"

long sys_set_thread_area(vaddr_t address)
{
    struct user_desc request;
    uint64_t *descriptors = current_thread->tls.descriptors;
    if (copy_from_user(&request, address, sizeof request))
        return -EFAULT;

    unsigned slot = request.entry_number - TLS_FIRST_ENTRY;
    if (request.entry_number == -1u) { /* "choose one for me" */
        for (slot = 0; slot < TLS_ENTRIES && descriptors[slot];)
            slot++;
        if (slot == TLS_ENTRIES)
            return -ESRCH;
        if (put_user_word(address, TLS_FIRST_ENTRY + slot))
            return -EFAULT;
    }
    if (slot >= TLS_ENTRIES || request.contents > MODIFY_LDT_CONTENTS_STACK)
        return -EINVAL;
    descriptors[slot] = segment_for_tls(&request);
    segments_set_tls(&current_thread->tls);
    trap_frame_sanitise(
        current_thread->frame); /* a register may name the segment that has just gone */
    return 0;
}

/* Both ask for something to be done when a thread ends, which only another thread would notice. */
long sys_set_tid_address(void)
{
    return current_process->pid;
}

long sys_set_robust_list(void)
{
    return 0;
}

/* Processes that share memory can still use its semaphores. A waiter may wake for no reason, and
 * then looks at its word again; so all waiters share one channel. */
static long futex(vaddr_t address, int operation, uint32_t expected, vaddr_t timeout,
                  enum time_format format)
{
    static const char waiters;
    int command = operation & FUTEX_CMD_MASK;
    nanoseconds_t deadline = NEVER;
    uint32_t word;

    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
        wake_all(&waiters);
        return 0;
    }
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        return -ENOSYS;
    int error = command == FUTEX_WAIT ? deadline_from_user(&deadline, timeout, format)
                : timeout             ? time_from_user(&deadline, timeout, format)
                                      : 0;
    if (error || (error = copy_from_user(&word, address, sizeof word)))
        return error;
    if (timeout && operation & FUTEX_CLOCK_REALTIME)
        deadline -= MIN(deadline, clock_boot_date());
    return word == expected ? sleep_on(&waiters, deadline) : -EAGAIN;
}

long sys_futex(vaddr_t address, int operation, uint32_t expected, vaddr_t timeout)
{
    return futex(address, operation, expected, timeout, TIMESPEC_32);
}

long sys_futex_time64(vaddr_t address, int operation, uint32_t expected, vaddr_t timeout)
{
    return futex(address, operation, expected, timeout, TIMESPEC_64);
}

long sys_sched_yield(void)
{
    yield();
    return 0;
}

long sys_sched_getaffinity(int pid, size_t size, vaddr_t result)
{
    const uint32_t only_cpu = 1;
    if (size < sizeof only_cpu || size % sizeof only_cpu)
        return -EINVAL;
    if (pid && !process_find(pid))
        return -ESRCH;
    return put_user_word(result, only_cpu) ?: (long)sizeof only_cpu;
}

long sys_getrandom(vaddr_t buffer, size_t size, unsigned flags)
{
    char bytes[256];
    size_t done = 0;
    if (flags & ~(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE))
        return -EINVAL;
    while (done < size && !(done && preemption_point())) {
        size_t count = MIN(size - done, sizeof bytes);
        random_fill(bytes, count);
        if (copy_to_user(buffer + done, bytes, count))
            return done ? (long)done : -EFAULT;
        done += count;
    }
    return done;
}
