/* For tests, with the boot option `failalloc`: after a process has written N to
 * /proc/self/fail-nth, the N-th allocation for it, of a frame or an object, fails. */
#include "kernel/check/check.h"
#include "kernel/files/proc.h"
#include "kernel/process/user.h"
#include "lib/string.h"

static uint32_t countdowns[PROCESS_LIMIT]; /* by slot; 0 means that nothing is to fail */

bool allocation_should_fail(void)
{
    uint32_t *countdown = current_process ? &countdowns[current_process->slot] : NULL;
    return countdown && *countdown && --*countdown == 0;
}

void failing_allocations_forget(const struct process *process)
{
    countdowns[process->slot] = 0;
}

static long countdown_read(struct file *file, struct transfer *transfer)
{
    (void)file;
    char text[16]; /* on the stack, since an allocation would itself count */
    format_text(text, sizeof text, "%u\n", countdowns[current_process->slot]);
    size_t count = transfer->position ? 0 : MIN(transfer->size, strlen(text));
    return copy_to_user(transfer->buffer, text, count) ?: (long)count;
}

static long countdown_write(struct file *file, struct transfer *transfer)
{
    (void)file;
    char text[16] = {0};
    const char *digits = text;
    if (transfer->size >= sizeof text)
        return -EINVAL;
    if (copy_from_user(text, transfer->buffer, transfer->size))
        return -EFAULT;
    countdowns[current_process->slot] = parse_number(&digits, 10);
    return transfer->size;
}

void failing_allocations_start(void)
{
    static const struct file_operations operations = {
        .read = countdown_read, .write = countdown_write, .is_seekable = true};
    static const struct proc_file file = {"fail-nth", S_IFREG | 0666, &operations, NULL, NULL};
    proc_extra_file = &file;
}
