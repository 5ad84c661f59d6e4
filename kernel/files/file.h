/* An open file: an inode, a position in it, and the flags given to open. */
#pragma once

#include <linux/fcntl.h>
#include <linux/poll.h>

#include "kernel/files/inode.h"
#include "mm/buffer.h"

struct file {
    struct inode *inode;
    unsigned users; /* descriptors in any process, and calls that are using it */
    int flags;
    uint64_t position;
    struct buffer text; /* what a file of /proc said when it was last read from its start */
};

/* What remains of one read or write. */
struct transfer {
    vaddr_t buffer;
    size_t size;
    uint64_t position;
    size_t following; /* bytes in the later pieces of a writev */
};

/* Each kind of file has its own. All are optional, and give a negated errno on failure. */
struct file_operations {
    int (*open)(struct file *file);
    void (*close)(struct file *file);
    /* Each moves some of the bytes, and returns how many; it is called again for the rest. */
    long (*read)(struct file *file, struct transfer *transfer);
    long (*write)(struct file *file, struct transfer *transfer);
    unsigned (*poll)(const struct file *file);
    long (*ioctl)(struct file *file, uint32_t request, vaddr_t argument);
    bool is_seekable;
};

extern const struct file_operations regular_operations, directory_operations, pipe_operations;

static inline bool file_is_readable(const struct file *file)
{
    return !(file->flags & O_PATH) &&
           ((file->flags & O_ACCMODE) == O_RDONLY || (file->flags & O_ACCMODE) == O_RDWR);
}

static inline bool file_is_writable(const struct file *file)
{
    return (file->flags & O_ACCMODE) == O_WRONLY || (file->flags & O_ACCMODE) == O_RDWR;
}

/* An open file with one user, or NULL. For an inode whose kind has no `open`. */
struct file *file_create(struct inode *inode, int flags);
int file_open(struct inode *inode, int flags, struct file **opened);

/* A call that may sleep holds its file, since another thread may close the descriptor meanwhile. */
static inline struct file *file_hold(struct file *file)
{
    file->users++;
    return file;
}

void file_release(struct file *file);

/* Each returns the number of bytes moved, and advances TRANSFER. */
long file_read(struct file *file, struct transfer *transfer);
long file_write(struct file *file, struct transfer *transfer);

/* POLLIN, POLLOUT and their kin: what would not wait. */
unsigned file_poll(const struct file *file);

/* Sleeps as sleep_on does, unless FILE is non-blocking. */
int file_wait(const struct file *file, const void *channel, nanoseconds_t deadline);

/* 0 if the current process may make a file of SIZE bytes. */
int file_check_size(uint64_t size);

/* A program's pages are its file's own, so the file may not change while it runs. */
bool file_is_running(const struct inode *inode);

/* Up to MOST bytes within one user page, so that a bad page loses none of the bytes before it. */
static inline size_t transfer_chunk(const struct transfer *transfer, size_t most)
{
    return MIN(MIN(transfer->size, most), PAGE_SIZE - page_offset(transfer->buffer));
}
