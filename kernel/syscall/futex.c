/* The futex call, which has many commands, and the calls that prepare for a thread's end. */
#include "kernel/process/futex.h"

#include "kernel/process/user.h"
#include "kernel/syscall/time.h"
#include "lib/events.h"

struct request {
    vaddr_t address;
    int operation;
    uint32_t value;
    uint32_t timeout_or_count;
    vaddr_t other_address;
    uint32_t other_value;
};

static int find(struct futex_key *key, const struct request *request, vaddr_t address)
{
    return futex_find(key, address, request->operation & FUTEX_PRIVATE_FLAG);
}

static int check_word(vaddr_t address, uint32_t expected)
{
    uint32_t word;
    return copy_from_user(&word, address, sizeof word) ?: word == expected ? 0 : -EAGAIN;
}

/* FUTEX_WAIT is given a duration, and FUTEX_WAIT_BITSET a moment on one of two clocks. */
static int read_deadline(nanoseconds_t *deadline, const struct request *request,
                         enum time_format format)
{
    *deadline = NEVER;
    if (!request->timeout_or_count)
        return 0;
    int error = time_from_user(deadline, request->timeout_or_count, format);
    if ((request->operation & FUTEX_CMD_MASK) == FUTEX_WAIT)
        *deadline = current_thread->interrupted_deadline ?: clock_now() + *deadline;
    else if (request->operation & FUTEX_CLOCK_REALTIME)
        *deadline -= MIN(*deadline, clock_boot_date());
    return error;
}

/* No other thread runs between the look at the word and the sleep, so no wake can be missed. */
static int wait(const struct request *request, uint32_t bits, enum time_format format)
{
    struct futex_key key;
    nanoseconds_t deadline;
    int error = bits ? read_deadline(&deadline, request, format) : -EINVAL;
    current_thread->interrupted_deadline = 0;
    if (error || (error = find(&key, request, request->address)) ||
        (error = check_word(request->address, request->value)))
        return error;
    event_futex_wait_begins();
    error = futex_wait(&key, bits, deadline);
    if (error != -ERESTARTSYS || deadline == NEVER)
        return error;
    current_thread->interrupted_deadline = deadline;
    return -ERESTARTNOHAND;
}

/* Linux wakes one waiter even if it is asked for none. */
static int wake(const struct request *request, uint32_t bits)
{
    struct futex_key key;
    if (!bits)
        return -EINVAL;
    return find(&key, request, request->address)
               ?: futex_wake(&key, bits, MAX((int)request->value, 1));
}

static int requeue(const struct request *request, bool compares)
{
    struct futex_key from, to;
    if ((int)request->value < 0 || (int)request->timeout_or_count < 0)
        return -EINVAL;
    int error =
        find(&from, request, request->address) ?: find(&to, request, request->other_address);
    if (error || (compares && (error = check_word(request->address, request->other_value))))
        return error;
    int woken = futex_wake(&from, FUTEX_BITSET_MATCH_ANY, request->value);
    return woken + futex_move(&from, &to, request->timeout_or_count);
}

/* Changes the other word, and wakes its waiters too if its old value passes a test. The fields of
 * the last argument say how; see FUTEX_OP in linux/futex.h. */
static int wake_and_change(const struct request *request)
{
    uint32_t code = request->other_value, change = code >> 28 & 7, test = code >> 24 & 15;
    int32_t operand = (int32_t)(code << 8) >> 20, limit = (int32_t)(code << 20) >> 20, old;
    struct futex_key key, other;
    if (code >> 28 & FUTEX_OP_OPARG_SHIFT)
        operand = 1u << (operand & 31);
    if (change > FUTEX_OP_XOR || test > FUTEX_OP_CMP_GE)
        return -ENOSYS;
    int error =
        find(&key, request, request->address) ?: find(&other, request, request->other_address);
    if (error || (error = copy_from_user(&old, request->other_address, sizeof old)))
        return error;

    uint32_t changed[] = {operand, (uint32_t)old + operand, old | operand, old & ~operand,
                          old ^ operand};
    bool passes[] = {old == limit, old != limit,  (old < limit),
                     old <= limit, (old > limit), old >= limit};
    if (put_user_word(request->other_address, changed[change]))
        return -EFAULT;
    int woken = futex_wake(&key, FUTEX_BITSET_MATCH_ANY, MAX((int)request->value, 1));
    if (passes[test])
        woken += futex_wake(&other, FUTEX_BITSET_MATCH_ANY, MAX((int)request->timeout_or_count, 1));
    return woken;
}

static long futex(const struct request *request, enum time_format format)
{
    int command = request->operation & FUTEX_CMD_MASK;
    if (request->operation & FUTEX_CLOCK_REALTIME && command != FUTEX_WAIT_BITSET)
        return -ENOSYS;
    switch (command) {
    case FUTEX_WAIT:
        return wait(request, FUTEX_BITSET_MATCH_ANY, format);
    case FUTEX_WAIT_BITSET:
        return wait(request, request->other_value, format);
    case FUTEX_WAKE:
        return wake(request, FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAKE_BITSET:
        return wake(request, request->other_value);
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE:
        return requeue(request, command == FUTEX_CMP_REQUEUE);
    case FUTEX_WAKE_OP:
        return wake_and_change(request);
    default:
        return -ENOSYS; /* the others pass priorities on, and there are no priorities */
    }
}

long sys_futex(vaddr_t address, int operation, uint32_t value, vaddr_t timeout, vaddr_t other,
               uint32_t other_value)
{
    return futex(&(struct request){address, operation, value, timeout, other, other_value},
                 TIMESPEC_32);
}

long sys_futex_time64(vaddr_t address, int operation, uint32_t value, vaddr_t timeout,
                      vaddr_t other, uint32_t other_value)
{
    return futex(&(struct request){address, operation, value, timeout, other, other_value},
                 TIMESPEC_64);
}

long sys_set_tid_address(vaddr_t address)
{
    current_thread->tid_to_clear = address;
    return current_thread->tid;
}

long sys_set_robust_list(vaddr_t list, size_t size)
{
    if (size != sizeof(struct robust_list_head))
        return -EINVAL;
    current_thread->robust_list = list;
    return 0;
}

long sys_get_robust_list(int tid, vaddr_t list, vaddr_t size)
{
    const struct thread *thread = tid ? thread_find(tid) : current_thread;
    if (!thread)
        return -ESRCH;
    return put_user_word(size, sizeof(struct robust_list_head))
               ?: put_user_word(list, thread->robust_list);
}
