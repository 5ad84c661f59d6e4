#include "kernel/files/file.h"

#include "kernel/devices/interrupts.h"
#include "kernel/process/process.h"
#include "mm/kmalloc.h"

struct file *file_create(struct inode *inode, int flags)
{
    struct file *file = kmalloc(sizeof *file);
    if (!file)
        return NULL;
    *file = (struct file){inode_hold(inode), 1, flags, 0, buffer_empty()};
    inode->writers += file_is_writable(file);
    return file;
}

static void destroy(struct file *file)
{
    buffer_clear(&file->text);
    file->inode->writers -= file_is_writable(file);
    inode_release(file->inode);
    kfree(file);
}

int file_open(struct inode *inode, int flags, struct file **opened)
{
    if (!(*opened = file_create(inode, flags)))
        return -ENOMEM;
    int error = inode->operations->open && !(flags & O_PATH) ? inode->operations->open(*opened) : 0;
    if (error)
        destroy(*opened);
    return error;
}

void file_release(struct file *file)
{
    if (--file->users > 0)
        return;
    if (file->inode->operations->close && !(file->flags & O_PATH))
        file->inode->operations->close(file);
    destroy(file);
}

/* As on Linux, only SIGKILL cuts short the reading or writing of a regular file. No other thread
 * runs meanwhile, since it might use the same position. */
static bool should_give_way(const struct file *file)
{
    if (!S_ISREG(file->inode->mode))
        return preemption_point();
    interrupts_let_in();
    return thread_is_killed();
}

static long repeat(long (*move)(struct file *, struct transfer *), struct file *file,
                   struct transfer *transfer, bool until_done)
{
    long total = 0;
    if (!move)
        return -EINVAL;
    if (!is_user_range(transfer->buffer, transfer->size))
        return -EFAULT;
    while (transfer->size) {
        long count = move(file, transfer);
        if (count <= 0)
            return total ?: count;
        total += count;
        transfer->buffer += count;
        transfer->size -= count;
        transfer->position += count;
        if (!until_done || (transfer->size && should_give_way(file)))
            break;
    }
    return total;
}

long file_read(struct file *file, struct transfer *transfer)
{
    const struct file_operations *operations = file->inode->operations;
    if (!file_is_readable(file))
        return -EBADF;
    /* A pipe or terminal gives what it has, and does not wait for more. */
    return repeat(operations->read, file, transfer, operations->is_seekable);
}

long file_write(struct file *file, struct transfer *transfer)
{
    if (!file_is_writable(file))
        return -EBADF;
    return repeat(file->inode->operations->write, file, transfer, true);
}

unsigned file_poll(const struct file *file)
{
    const struct file_operations *operations = file->inode->operations;
    if (file->flags & O_PATH)
        return POLLNVAL;
    unsigned events = operations->poll ? operations->poll(file) : POLLIN | POLLOUT;
    return events | (events & POLLIN ? POLLRDNORM : 0) | (events & POLLOUT ? POLLWRNORM : 0);
}

int file_wait(const struct file *file, const void *channel, nanoseconds_t deadline)
{
    return file->flags & O_NONBLOCK ? -EAGAIN : sleep_on(channel, deadline);
}

int file_check_size(uint64_t size)
{
    if (size <= current_process->limits[RLIMIT_FSIZE].rlim_cur)
        return size <= LARGEST_FILE ? 0 : -EFBIG;
    signal_send_to_thread(current_thread, signal_from_current(SIGXFSZ, SI_USER));
    return -EFBIG;
}

bool file_is_running(const struct inode *inode)
{
    for_each_process (process)
        if (process->space && process->executable == inode)
            return true;
    return false;
}
