/* The files of /dev. */
#include "kernel/devices/frontend.h"
#include "kernel/devices/random.h"
#include "kernel/files/proc.h"
#include "kernel/files/root.h"
#include "kernel/process/user.h"
#include "mm/page.h"

struct inode *console_inode;

static long read_nothing(struct file *file, struct transfer *transfer)
{
    (void)file;
    (void)transfer;
    return 0;
}

static long read_zeros(struct file *file, struct transfer *transfer)
{
    (void)file;
    size_t count = transfer_chunk(transfer, PAGE_SIZE);
    return copy_to_user(transfer->buffer, physical_to_kernel(zero_frame), count) ?: (long)count;
}

static long read_random(struct file *file, struct transfer *transfer)
{
    (void)file;
    char bytes[256];
    size_t count = transfer_chunk(transfer, sizeof bytes);
    random_fill(bytes, count);
    return copy_to_user(transfer->buffer, bytes, count) ?: (long)count;
}

static long write_away(struct file *file, struct transfer *transfer)
{
    (void)file;
    return MIN(transfer->size, INT32_MAX);
}

static struct inode *add_device(struct inode *directory, const char *name, uint32_t device,
                                const struct file_operations *operations)
{
    struct inode *inode = root_make(directory, name, S_IFCHR | 0666);
    inode->device = device;
    inode->operations = operations;
    return inode;
}

void dev_init(struct inode *directory)
{
    static const char *const streams[] = {"stdin", "stdout", "stderr"};
    static const struct file_operations null = {
        .read = read_nothing, .write = write_away, .is_seekable = true};
    static const struct file_operations zero = {
        .read = read_zeros, .write = write_away, .is_seekable = true};
    static const struct file_operations random = {
        .read = read_random, .write = write_away, .is_seekable = true};

    add_device(directory, "null", DEVICE(1, 3), &null);
    add_device(directory, "zero", DEVICE_ZERO, &zero);
    add_device(directory, "random", DEVICE(1, 8), &random);
    add_device(directory, "urandom", DEVICE(1, 9), &random);
    add_device(directory, "tty", DEVICE_TTY, frontend->terminal);
    console_inode = add_device(directory, "console", DEVICE_CONSOLE, frontend->terminal);
    root_make(directory, "fd", S_IFLNK | 0777)->leads_to = proc_own_descriptors;
    root_make(directory, "shm", S_IFDIR | S_ISVTX | 0777);
    for (unsigned number = 0; number < COUNT_OF(streams); number++) {
        struct inode *link = root_make(directory, streams[number], S_IFLNK | 0777);
        link->leads_to = proc_descriptor_target;
        link->stream = number;
    }
}
