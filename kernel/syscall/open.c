/* The calls that make, copy and close descriptors. */
#include <linux/memfd.h>

#include "kernel/files/descriptors.h"
#include "kernel/files/path.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "kernel/terminal/terminal.h"
#include "lib/string.h"

#define ONLY_FOR_OPEN (O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC)
#define CHANGEABLE (O_APPEND | O_NONBLOCK)

static int open_inode(struct inode *inode, int flags)
{
    struct file *file;
    return file_open(inode, flags & ~ONLY_FOR_OPEN, &file)
               ?: descriptor_install(file, 0, flags & O_CLOEXEC);
}

/* Opens a new file that is in no directory, and that /proc shows as FORMER_PATH, if given. */
static int open_nameless(uint32_t mode, int flags, const char *former_path)
{
    struct inode *inode = inode_create(mode);
    if (!inode)
        return -ENOMEM;
    inode->former_path = former_path ? text_duplicate(former_path, strlen(former_path)) : NULL;
    int result = open_inode(inode, flags);
    inode_release(inode);
    return result;
}

static int check_existing(const struct inode *inode, int flags)
{
    unsigned wanted = ((flags & O_ACCMODE) != O_WRONLY ? MAY_READ : 0) |
                      (flags & (O_ACCMODE | O_TRUNC) ? MAY_WRITE : 0);
    if (flags & O_CREAT && flags & O_EXCL)
        return -EEXIST;
    if (flags & O_DIRECTORY && !S_ISDIR(inode->mode))
        return -ENOTDIR;
    if (flags & O_PATH)
        return 0;
    if (S_ISLNK(inode->mode))
        return -ELOOP;
    if (S_ISDIR(inode->mode) && !(flags & __O_TMPFILE) && (wanted & MAY_WRITE || flags & O_CREAT))
        return -EISDIR;
    if (inode->device == DEVICE_TTY && !terminal_is_controlling())
        return -ENXIO;
    if (!inode_permits(inode, wanted))
        return -EACCES;
    return wanted & MAY_WRITE && file_is_running(inode) ? -ETXTBSY : 0;
}

static int create(struct place *place, int flags, uint32_t mode)
{
    if (!(flags & O_CREAT))
        return -ENOENT;
    return place_check_writable(place)
               ?: directory_make(place->directory, place->name, mode, &place->inode);
}

long sys_openat(int start, vaddr_t path, int flags, uint32_t mode)
{
    if (flags & O_PATH)
        flags &= O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    mode = S_IFREG | (mode & 07777 & ~current_process->umask);
    bool follows = !(flags & O_NOFOLLOW) && !(flags & O_CREAT && flags & O_EXCL);

    if (descriptor_first_free(0) < 0)
        return -EMFILE; /* before a file has been created or truncated for nothing */

    struct place place;
    int error = path_walk_user(start, path, follows ? FOLLOW_LINK : KEEP_LINK, &place);
    if (flags & O_CREAT && (!error || error == -ENOTDIR) && place.has_final_slash)
        return -EISDIR;
    if (!error)
        error = place.inode ? check_existing(place.inode, flags) : create(&place, flags, mode);
    if (error)
        return error;
    if (flags & __O_TMPFILE)
        return flags & O_ACCMODE ? open_nameless(mode, flags, NULL) : -EINVAL;
    if (flags & O_TRUNC && place.inode->operations == &regular_operations) {
        contents_resize(place.inode, 0);
        inode_mark_modified(place.inode);
    }
    return open_inode(place.inode, flags);
}

long sys_open(vaddr_t path, int flags, uint32_t mode)
{
    return sys_openat(AT_FDCWD, path, flags, mode);
}

long sys_creat(vaddr_t path, uint32_t mode)
{
    return sys_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

long sys_memfd_create(vaddr_t name, unsigned flags)
{
    char path[NAME_MAX + 2] = "/memfd:";
    if (flags & ~(MFD_CLOEXEC | MFD_ALLOW_SEALING))
        return -EINVAL;
    int length = copy_text_from_user(path + strlen(path), name, sizeof path - strlen(path));
    if (length < 0)
        return length == -EFAULT ? -EFAULT : -EINVAL;
    return open_nameless(S_IFREG | 0777, O_RDWR | (flags & MFD_CLOEXEC ? O_CLOEXEC : 0), path);
}

long sys_close(int descriptor)
{
    return descriptor_close(descriptor);
}

long sys_pipe2(vaddr_t result, int flags)
{
    if (flags & ~(O_CLOEXEC | O_NONBLOCK))
        return -EINVAL;
    int ends[2] = {open_nameless(S_IFIFO | 0600, O_RDONLY | flags, NULL)};
    if (ends[0] < 0)
        return ends[0];
    ends[1] = open_inode(descriptor_file(ends[0])->inode, O_WRONLY | flags);
    int error = ends[1] < 0 ? ends[1] : copy_to_user(result, ends, sizeof ends);
    if (error) {
        descriptor_close(ends[0]);
        descriptor_close(ends[1]);
    }
    return error;
}

long sys_pipe(vaddr_t result)
{
    return sys_pipe2(result, 0);
}

static int duplicate(struct file *file, unsigned lowest, bool close_on_exec)
{
    if (!file)
        return -EBADF;
    file->users++;
    return descriptor_install(file, lowest, close_on_exec);
}

long sys_dup(int descriptor)
{
    return duplicate(descriptor_file(descriptor), 0, false);
}

long sys_dup3(int old, int new, int flags)
{
    if (flags & ~O_CLOEXEC || old == new)
        return -EINVAL;
    if (!descriptor_file(old) || (unsigned)new >= descriptor_limit())
        return -EBADF;
    descriptor_close(new);
    return duplicate(descriptor_file(old), new, flags);
}

long sys_dup2(int old, int new)
{
    return old != new ? sys_dup3(old, new, 0) : descriptor_file(old) ? new : -EBADF;
}

long sys_fcntl64(int descriptor, int command, uint32_t argument)
{
    static const short unlocked = F_UNLCK;
    struct file *file = descriptor_file(descriptor);
    if (!file)
        return -EBADF;

    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return argument < descriptor_limit() ? duplicate(file, argument, command != F_DUPFD)
                                             : -EINVAL;
    case F_GETFD:
        return current_process->descriptors->close_on_exec[descriptor];
    case F_SETFD:
        current_process->descriptors->close_on_exec[descriptor] = argument & FD_CLOEXEC;
        return 0;
    case F_GETFL:
        return file->flags;
    case F_SETFL:
        file->flags = (file->flags & ~CHANGEABLE) | (argument & CHANGEABLE);
        return 0;
    /* SQLite insists on record locks. They are granted but not kept, so they exclude nobody. */
    case F_GETLK:
    case F_GETLK64:
        return copy_to_user(argument, &unlocked, sizeof unlocked);
    case F_SETLK:
    case F_SETLKW:
    case F_SETLK64:
    case F_SETLKW64:
        return 0;
    default:
        return -EINVAL;
    }
}

long sys_fcntl(int descriptor, int command, uint32_t argument)
{
    return sys_fcntl64(descriptor, command, argument);
}
