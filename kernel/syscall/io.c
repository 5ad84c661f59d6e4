/* The calls that read, write and position an open file. */
#include <asm/ioctls.h>

#include "kernel/files/descriptors.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"

#define VECTOR_LIMIT 1024

enum {
    SEEK_FROM_START,
    SEEK_FROM_HERE,
    SEEK_FROM_END
};

typedef long mover(struct file *file, struct transfer *transfer);

static long move_on(mover *move, struct file *file, vaddr_t buffer, size_t size, size_t following)
{
    struct transfer transfer = {buffer, size, file->position, following};
    long result = move(file, &transfer);
    file->position = transfer.position;
    return result;
}

static long move_here(mover *move, int descriptor, vaddr_t buffer, size_t size)
{
    struct file *file = descriptor_file(descriptor);
    if (!file)
        return -EBADF;
    long result = move_on(move, file_hold(file), buffer, size, 0);
    file_release(file);
    return result;
}

static long move_at(mover *move, int descriptor, struct transfer transfer)
{
    struct file *file = descriptor_file(descriptor);
    if ((int64_t)transfer.position < 0)
        return -EINVAL;
    if (!file)
        return -EBADF;
    if (!file->inode->operations->is_seekable)
        return -ESPIPE;
    long result = move(file_hold(file), &transfer);
    file_release(file);
    return result;
}

struct piece { /* struct iovec */
    vaddr_t buffer;
    int32_t size;
};

/* The bytes in all COUNT pieces, or a negated errno. */
static long vector_size(vaddr_t vector, unsigned count)
{
    long total = 0;
    if (count > VECTOR_LIMIT)
        return -EINVAL;
    for (struct piece piece; count--; vector += sizeof piece, total += piece.size) {
        if (copy_from_user(&piece, vector, sizeof piece))
            return -EFAULT;
        if (piece.size < 0 || piece.size > INT32_MAX - total)
            return -EINVAL;
    }
    return total;
}

static long move_pieces(mover *move, struct file *file, vaddr_t vector, unsigned count)
{
    long size = vector_size(vector, count), done = 0;
    if (size < 0)
        return size;
    for (struct piece piece; count--; vector += sizeof piece) {
        if (copy_from_user(&piece, vector, sizeof piece))
            return done ?: -EFAULT;
        size_t left = size - done, wanted = MIN((size_t)piece.size, left); /* it may have changed */
        long result = move_on(move, file, piece.buffer, wanted, left - wanted);
        if (result < 0)
            return done ?: result;
        done += result;
        if (result < piece.size || (done && move == file_read && !(file_poll(file) & POLLIN)))
            break;
    }
    return done;
}

static long move_vector(mover *move, int descriptor, vaddr_t vector, unsigned count)
{
    struct file *file = descriptor_file(descriptor);
    if (!file)
        return -EBADF;
    long result = move_pieces(move, file_hold(file), vector, count);
    file_release(file);
    return result;
}

long sys_read(int descriptor, vaddr_t buffer, size_t size)
{
    return move_here(file_read, descriptor, buffer, size);
}

long sys_write(int descriptor, vaddr_t buffer, size_t size)
{
    return move_here(file_write, descriptor, buffer, size);
}

/* A 64-bit argument takes two registers, low half first, which is also how C passes it. */
long sys_pread64(int descriptor, vaddr_t buffer, size_t size, uint64_t position)
{
    return move_at(file_read, descriptor, (struct transfer){buffer, size, position, 0});
}

long sys_pwrite64(int descriptor, vaddr_t buffer, size_t size, uint64_t position)
{
    return move_at(file_write, descriptor, (struct transfer){buffer, size, position, 0});
}

long sys_readv(int descriptor, vaddr_t vector, unsigned count)
{
    return move_vector(file_read, descriptor, vector, count);
}

long sys_writev(int descriptor, vaddr_t vector, unsigned count)
{
    return move_vector(file_write, descriptor, vector, count);
}

static int64_t seek(int descriptor, int64_t offset, unsigned whence)
{
    struct file *file = descriptor_file(descriptor);
    if (!file || file->flags & O_PATH)
        return -EBADF;
    if (!file->inode->operations->is_seekable)
        return -ESPIPE;
    uint64_t base = whence == SEEK_FROM_HERE  ? file->position
                    : whence == SEEK_FROM_END ? file->inode->size
                                              : 0;
    if (whence > SEEK_FROM_END || base + offset > LARGEST_FILE)
        return -EINVAL;
    return file->position = S_ISCHR(file->inode->mode) ? 0 : base + offset;
}

long sys_lseek(int descriptor, int32_t offset, unsigned whence)
{
    int64_t position = seek(descriptor, offset, whence);
    return position > INT32_MAX ? -EOVERFLOW : position;
}

long sys__llseek(int descriptor, uint32_t high, uint32_t low, vaddr_t result, unsigned whence)
{
    int64_t position = seek(descriptor, (uint64_t)high << 32 | low, whence);
    return position < 0 ? position : copy_to_user(result, &position, sizeof position);
}

long sys_ioctl(int descriptor, uint32_t request, vaddr_t argument)
{
    struct file *file = descriptor_file(descriptor);
    int on;

    if (!file || file->flags & O_PATH)
        return -EBADF;
    if (request == FIOCLEX || request == FIONCLEX) {
        current_process->descriptors->close_on_exec[descriptor] = request == FIOCLEX;
        return 0;
    }
    if (request == FIONBIO) {
        if (copy_from_user(&on, argument, sizeof on))
            return -EFAULT;
        file->flags = (file->flags & ~O_NONBLOCK) | (on ? O_NONBLOCK : 0);
        return 0;
    }
    if (request == FIONREAD && S_ISREG(file->inode->mode))
        return put_user_word(argument, file->inode->size - file->position);
    const struct file_operations *operations = file->inode->operations;
    return operations->ioctl ? operations->ioctl(file, request, argument) : -ENOTTY;
}
