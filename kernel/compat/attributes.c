/* A file's size, permissions and times. */
#include "kernel/files/descriptors.h"
#include "kernel/files/path.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/syscall/time.h"

#define TIME_NOW ((1 << 30) - 1)
#define TIME_UNCHANGED ((1 << 30) - 2)

static int resize(struct inode *inode, int64_t size)
{
    int error = (uint64_t)size > inode->size ? file_check_size(size) : 0;
    if (!error) {
        contents_resize(inode, size);
        inode_mark_modified(inode);
    }
    return error;
}

long sys_truncate64(vaddr_t path, int64_t size)
{
    struct inode *inode;
    int error = size < 0 ? -EINVAL : path_find_user(AT_FDCWD, path, 0, &inode);
    if (error)
        return error;
    if (inode->operations != &regular_operations)
        return S_ISDIR(inode->mode) ? -EISDIR : -EINVAL;
    if (!inode_permits(inode, MAY_WRITE))
        return -EACCES;
    return file_is_running(inode) ? -ETXTBSY : resize(inode, size);
}

long sys_ftruncate64(int descriptor, int64_t size)
{
    const struct file *file = descriptor_file(descriptor);
    if (size < 0)
        return -EINVAL;
    if (!file)
        return -EBADF;
    if (!file_is_writable(file) || file->inode->operations != &regular_operations)
        return -EINVAL;
    return resize(file->inode, size);
}

long sys_truncate(vaddr_t path, int32_t size)
{
    return sys_truncate64(path, size);
}

long sys_ftruncate(int descriptor, int32_t size)
{
    return sys_ftruncate64(descriptor, size);
}

long sys_fallocate(int descriptor, int mode, int64_t start, int64_t size)
{
    const struct file *file = descriptor_file(descriptor);
    if (file && (start < 0 || size <= 0))
        return -EINVAL;
    if (!file || !file_is_writable(file))
        return -EBADF;
    if (file->inode->operations != &regular_operations)
        return S_ISFIFO(file->inode->mode) ? -ESPIPE : -ENODEV;
    if (mode)
        return -EOPNOTSUPP;
    uint64_t end = (uint64_t)start + size;
    return file_check_size(end) ?: contents_reserve(file->inode, start, end);
}

long sys_faccessat2(int start, vaddr_t path, unsigned wanted, int flags)
{
    struct inode *inode;
    if (wanted & ~(MAY_READ | MAY_WRITE | MAY_EXECUTE))
        return -EINVAL;
    return path_find_user(start, path, flags, &inode) ?: inode_permits(inode, wanted) ? 0 : -EACCES;
}

long sys_faccessat(int start, vaddr_t path, unsigned wanted)
{
    return sys_faccessat2(start, path, wanted, 0);
}

long sys_access(vaddr_t path, unsigned wanted)
{
    return sys_faccessat(AT_FDCWD, path, wanted);
}

static int check_own(struct inode *inode)
{
    if (inode->belongs_to_root)
        return -EPERM;
    inode->changed = clock_date();
    return 0;
}

static int change_mode(struct inode *inode, uint32_t mode)
{
    int error = check_own(inode);
    if (!error)
        inode->mode = (inode->mode & S_IFMT) | (mode & 07777);
    return error;
}

long sys_fchmodat(int start, vaddr_t path, uint32_t mode)
{
    struct inode *inode;
    return path_find_user(start, path, 0, &inode) ?: change_mode(inode, mode);
}

long sys_chmod(vaddr_t path, uint32_t mode)
{
    return sys_fchmodat(AT_FDCWD, path, mode);
}

long sys_fchmod(int descriptor, uint32_t mode)
{
    const struct file *file = descriptor_file(descriptor);
    return file ? change_mode(file->inode, mode) : -EBADF;
}

/* There is one user, who cannot give a file away. */
static int change_owner(struct inode *inode, int user, int group)
{
    bool stays = (user == -1 || user == USER_ID) && (group == -1 || group == USER_ID);
    return stays ? check_own(inode) : -EPERM;
}

long sys_fchownat(int start, vaddr_t path, int user, int group, int flags)
{
    struct inode *inode;
    return path_find_user(start, path, flags, &inode) ?: change_owner(inode, user, group);
}

long sys_chown32(vaddr_t path, int user, int group)
{
    return sys_fchownat(AT_FDCWD, path, user, group, 0);
}

long sys_lchown32(vaddr_t path, int user, int group)
{
    return sys_fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

long sys_fchown32(int descriptor, int user, int group)
{
    const struct file *file = descriptor_file(descriptor);
    return file ? change_owner(file->inode, user, group) : -EBADF;
}

static int read_timestamp(nanoseconds_t *time, vaddr_t pair, unsigned index,
                          enum time_format format)
{
    size_t size = format == TIMESPEC_64 ? 16 : 8;
    int32_t fraction = TIME_NOW;
    if (pair && copy_from_user(&fraction, pair + index * size + size / 2, sizeof fraction))
        return -EFAULT;
    if (fraction == TIME_NOW)
        *time = clock_date();
    else if (fraction != TIME_UNCHANGED)
        return time_from_user(time, pair + index * size, format);
    return 0;
}

static int set_times(int start, vaddr_t path, vaddr_t pair, int flags, enum time_format format)
{
    const struct file *file = descriptor_file(start);
    struct inode *inode = file ? file->inode : NULL;
    int error = path ? path_find_user(start, path, flags, &inode) : file ? 0 : -EBADF;
    if (error)
        return error;
    return check_own(inode) ?: read_timestamp(&inode->accessed, pair, 0, format)
                            ?: read_timestamp(&inode->modified, pair, 1, format);
}

long sys_utimensat(int start, vaddr_t path, vaddr_t pair, int flags)
{
    return set_times(start, path, pair, flags, TIMESPEC_32);
}

long sys_utimensat_time64(int start, vaddr_t path, vaddr_t pair, int flags)
{
    return set_times(start, path, pair, flags, TIMESPEC_64);
}

long sys_umask(uint32_t mask)
{
    uint32_t previous = current_process->umask;
    current_process->umask = mask & 0777;
    return previous;
}

/* Files are in RAM alone, so there is never anything to write out. */
long sys_fsync(int descriptor)
{
    const struct file *file = descriptor_file(descriptor);
    return !file ? -EBADF : S_ISREG(file->inode->mode) || S_ISDIR(file->inode->mode) ? 0 : -EINVAL;
}

long sys_fdatasync(int descriptor)
{
    return sys_fsync(descriptor);
}

long sys_sync(void)
{
    return 0;
}
