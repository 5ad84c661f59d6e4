/* poll and select: waiting for any of several files. */
#include "kernel/files/descriptors.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/syscall/time.h"

#define SET_BYTES (DESCRIPTOR_LIMIT / 8)

/* Returns how many files are ready, or a negated errno. */
typedef int scanner(void *request);

static int wait_until_ready(scanner *scan, void *request, nanoseconds_t deadline)
{
    int result;
    while (!(result = scan(request)) && !(result = sleep_on(ANY_CHANNEL, deadline)))
        continue;
    return result == -ETIMEDOUT ? 0 : result == -ERESTARTSYS ? -ERESTARTNOHAND : result;
}

static int block_meanwhile(vaddr_t mask, size_t size)
{
    signal_set set;
    int error = mask ? signal_set_from_user(&set, mask, size) : 0;
    if (mask && !error)
        signal_set_temporary_mask(set);
    return error;
}

static long tell_remaining(long result, vaddr_t timeout, nanoseconds_t deadline,
                           enum time_format format)
{
    if (timeout)
        time_to_user(timeout, time_until(deadline), format);
    return result;
}

struct poll_request {
    vaddr_t array;
    unsigned count;
};

static int scan_array(void *argument)
{
    const struct poll_request *request = argument;
    int ready = 0;
    if (request->count > descriptor_limit())
        return -EINVAL;
    for (unsigned i = 0; i < request->count; i++) {
        struct pollfd entry;
        vaddr_t address = request->array + i * sizeof entry;
        if (copy_from_user(&entry, address, sizeof entry))
            return -EFAULT;
        const struct file *file = descriptor_file(entry.fd);
        entry.revents = file           ? file_poll(file) & (entry.events | POLLERR | POLLHUP)
                        : entry.fd < 0 ? 0
                                       : POLLNVAL;
        if (copy_to_user(address, &entry, sizeof entry))
            return -EFAULT;
        ready += entry.revents != 0;
    }
    return ready;
}

long sys_poll(vaddr_t array, unsigned count, int milliseconds)
{
    nanoseconds_t deadline = current_thread->interrupted_deadline
                                 ?: milliseconds < 0 ? NEVER
                                                     : clock_now() + milliseconds * MILLISECOND;
    int result = wait_until_ready(scan_array, &(struct poll_request){array, count}, deadline);
    current_thread->interrupted_deadline = result == -ERESTARTNOHAND ? deadline : 0;
    return result;
}

static long ppoll(struct poll_request request, vaddr_t timeout, enum time_format format,
                  vaddr_t mask, size_t mask_size)
{
    nanoseconds_t deadline;
    return deadline_from_user(&deadline, timeout, format)
               ?: block_meanwhile(mask, mask_size)
               ?: tell_remaining(wait_until_ready(scan_array, &request, deadline), timeout,
                                 deadline, format);
}

long sys_ppoll(vaddr_t array, unsigned count, vaddr_t timeout, vaddr_t mask, size_t mask_size)
{
    return ppoll((struct poll_request){array, count}, timeout, TIMESPEC_32, mask, mask_size);
}

long sys_ppoll_time64(vaddr_t array, unsigned count, vaddr_t timeout, vaddr_t mask,
                      size_t mask_size)
{
    return ppoll((struct poll_request){array, count}, timeout, TIMESPEC_64, mask, mask_size);
}

enum {
    FOR_READING,
    FOR_WRITING,
    FOR_URGENT,
    SET_COUNT
};

struct select_request {
    int count;
    uint8_t wanted[SET_COUNT][SET_BYTES], ready[SET_COUNT][SET_BYTES];
};

static int scan_sets(void *argument)
{
    static const unsigned events[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
    struct select_request *request = argument;
    int ready = 0;
    for (int set = 0; set < SET_COUNT; set++) {
        for (int number = 0; number < request->count; number++) {
            uint8_t bit = request->wanted[set][number / 8] & 1 << number % 8;
            if (bit && !descriptor_file(number))
                return -EBADF;
            if (bit && file_poll(descriptor_file(number)) & events[set]) {
                request->ready[set][number / 8] |= bit;
                ready++;
            }
        }
    }
    return ready;
}

static long select(int count, const vaddr_t sets[SET_COUNT], vaddr_t timeout,
                   enum time_format format)
{
    struct select_request request = {.count = MIN(count, DESCRIPTOR_LIMIT)};
    size_t size = (request.count + 31) / 32 * 4;
    nanoseconds_t deadline;
    int result = count < 0 ? -EINVAL : deadline_from_user(&deadline, timeout, format);

    for (int set = 0; set < SET_COUNT && !result; set++)
        result = sets[set] ? copy_from_user(request.wanted[set], sets[set], size) : 0;
    if (result)
        return result;
    result = wait_until_ready(scan_sets, &request, deadline);
    for (int set = 0; set < SET_COUNT && result >= 0; set++)
        if (sets[set] && copy_to_user(sets[set], request.ready[set], size))
            result = -EFAULT;
    return tell_remaining(result, timeout, deadline, format);
}

long sys__newselect(int count, vaddr_t in, vaddr_t out, vaddr_t urgent, vaddr_t timeout)
{
    return select(count, (vaddr_t[]){in, out, urgent}, timeout, TIMEVAL);
}

/* There is no seventh register, so the mask and its size come as a pair. */
static int block_from_pair(vaddr_t pair)
{
    uint32_t mask[2] = {0};
    return pair && copy_from_user(mask, pair, sizeof mask) ? -EFAULT
                                                           : block_meanwhile(mask[0], mask[1]);
}

long sys_pselect6(int count, vaddr_t in, vaddr_t out, vaddr_t urgent, vaddr_t timeout, vaddr_t mask)
{
    return block_from_pair(mask)
               ?: select(count, (vaddr_t[]){in, out, urgent}, timeout, TIMESPEC_32);
}

long sys_pselect6_time64(int count, vaddr_t in, vaddr_t out, vaddr_t urgent, vaddr_t timeout,
                         vaddr_t mask)
{
    return block_from_pair(mask)
               ?: select(count, (vaddr_t[]){in, out, urgent}, timeout, TIMESPEC_64);
}
