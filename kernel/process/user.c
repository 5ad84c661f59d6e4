#include "kernel/process/user.h"

#include "kernel/process/process.h"
#include "mm/user_copy.h"

/* If a copy found no free frame, this kills a process to get some. True if that was another one. */
static bool is_worth_retrying(enum fault_outcome outcome)
{
    return outcome == FAULT_NO_MEMORY && out_of_memory();
}

int copy_from_user(void *to, vaddr_t from, size_t size)
{
    enum fault_outcome outcome;
    while (is_worth_retrying(outcome = space_read(current_process->space, to, from, size)))
        continue;
    return outcome == FAULT_RESOLVED ? 0 : -EFAULT;
}

int copy_to_user(vaddr_t to, const void *from, size_t size)
{
    enum fault_outcome outcome;
    while (is_worth_retrying(outcome = space_write(current_process->space, to, from, size)))
        continue;
    return outcome == FAULT_RESOLVED ? 0 : -EFAULT;
}

int put_user_word(vaddr_t to, uint32_t value)
{
    return copy_to_user(to, &value, sizeof value);
}
