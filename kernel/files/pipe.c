/* Pipes, with or without a name: a ring of bytes, whose frames come as they are first needed. */
#include <asm/ioctls.h>

#include "kernel/files/file.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "mm/frame.h"
#include "mm/kmalloc.h"
#include "mm/mmu.h"

#define PIPE_PAGES 16

struct pipe {
    paddr_t frames[PIPE_PAGES];
    uint32_t taken, given; /* bytes ever read and written */
    unsigned readers, writers;
    unsigned opens; /* so that a waiting open notices a partner who has left again */
};

/* No process is seen to hold these, so they may not grow to where one is killed for them. */
static uint32_t frames_in_pipes;

static size_t filled(const struct pipe *pipe)
{
    return pipe->given - pipe->taken;
}

static size_t room(const struct pipe *pipe)
{
    return PIPE_PAGES * PAGE_SIZE - filled(pipe);
}

static paddr_t *frame_at(struct pipe *pipe, uint32_t counter)
{
    return &pipe->frames[counter / PAGE_SIZE % PIPE_PAGES];
}

static void *bytes_at(struct pipe *pipe, uint32_t counter)
{
    return physical_to_kernel(*frame_at(pipe, counter) + page_offset(counter));
}

static void pipe_close(struct file *file)
{
    struct pipe *pipe = file->inode->pipe;
    pipe->readers -= file_is_readable(file);
    pipe->writers -= file_is_writable(file);
    wake_all(pipe);
    if (pipe->readers || pipe->writers)
        return;
    for (unsigned i = 0; i < PIPE_PAGES && pipe->frames[i] != NO_FRAME; i++) {
        frame_release(pipe->frames[i]);
        frames_in_pipes--;
    }
    kfree(pipe);
    file->inode->pipe = NULL;
}

static int wait_for_partner(const struct file *file, struct pipe *pipe)
{
    if (file->flags & O_NONBLOCK)
        return pipe->readers ? 0 : -ENXIO;
    int error = 0;
    for (unsigned opens = pipe->opens; !error && pipe->opens == opens;)
        error = sleep_on(pipe, NEVER);
    return error;
}

static int pipe_open(struct file *file)
{
    struct inode *inode = file->inode;
    if (!file_is_readable(file) && !file_is_writable(file))
        return -EINVAL;
    if (!inode->pipe && !(inode->pipe = kmalloc_zeroed(sizeof *inode->pipe)))
        return -ENOMEM;
    struct pipe *pipe = inode->pipe;
    pipe->readers += file_is_readable(file);
    pipe->writers += file_is_writable(file);
    pipe->opens++;
    wake_all(pipe);

    bool has_name = inode->links > 0;
    int error = has_name && !(pipe->readers && pipe->writers) ? wait_for_partner(file, pipe) : 0;
    if (error)
        pipe_close(file);
    return error;
}

static long pipe_read(struct file *file, struct transfer *transfer)
{
    struct pipe *pipe = file->inode->pipe;
    while (!filled(pipe) && pipe->writers) {
        int error = file_wait(file, pipe, NEVER);
        if (error)
            return error;
    }
    size_t done = 0, wanted = MIN(transfer->size, filled(pipe));
    for (size_t count; done < wanted; done += count, pipe->taken += count) {
        count = MIN(wanted - done, PAGE_SIZE - page_offset(pipe->taken));
        if (copy_to_user(transfer->buffer + done, bytes_at(pipe, pipe->taken), count))
            break;
    }
    wake_all(pipe);
    return done || !wanted ? (long)done : -EFAULT;
}

static int give(struct pipe *pipe, vaddr_t from, size_t count)
{
    paddr_t *frame = frame_at(pipe, pipe->given);
    if (*frame == NO_FRAME) {
        if (frames_in_pipes >= frames_total / 4 || (*frame = frame_alloc()) == NO_FRAME)
            return -ENOMEM;
        frames_in_pipes++;
    }
    int error = copy_from_user(bytes_at(pipe, pipe->given), from, count);
    pipe->given += error ? 0 : count;
    return error;
}

static long pipe_write(struct file *file, struct transfer *transfer)
{
    struct pipe *pipe = file->inode->pipe;
    /* POSIX: a write of up to PIPE_BUF bytes is never mixed with another's. */
    size_t whole = transfer->size + transfer->following, needed = whole <= PIPE_BUF ? whole : 1;
    int error = 0;
    while (pipe->readers && room(pipe) < needed)
        if ((error = file_wait(file, pipe, NEVER)))
            return error;
    if (!pipe->readers) {
        signal_send_to_thread(current_thread, signal_from_current(SIGPIPE, SI_USER));
        return -EPIPE;
    }
    size_t done = 0, wanted = MIN(transfer->size, room(pipe));
    for (size_t count; done < wanted; done += count) {
        count = MIN(wanted - done, PAGE_SIZE - page_offset(pipe->given));
        if ((error = give(pipe, transfer->buffer + done, count)))
            break;
    }
    wake_all(pipe);
    return done ? (long)done : error;
}

static unsigned pipe_poll(const struct file *file)
{
    const struct pipe *pipe = file->inode->pipe;
    unsigned events = 0;
    if (file_is_readable(file))
        events |= (filled(pipe) ? POLLIN : 0) | (pipe->writers || pipe->opens < 2 ? 0 : POLLHUP);
    if (file_is_writable(file))
        events |= (room(pipe) >= PIPE_BUF ? POLLOUT : 0) | (pipe->readers ? 0 : POLLERR);
    return events;
}

static long pipe_ioctl(struct file *file, uint32_t request, vaddr_t argument)
{
    return request == FIONREAD ? put_user_word(argument, filled(file->inode->pipe)) : -ENOTTY;
}

const struct file_operations pipe_operations = {
    .open = pipe_open,
    .close = pipe_close,
    .read = pipe_read,
    .write = pipe_write,
    .poll = pipe_poll,
    .ioctl = pipe_ioctl,
};
