/* statx, the older stat64 family, and statfs. */
#include <asm/stat.h>
#include <asm/statfs.h>
#include <linux/magic.h>

#include "kernel/files/descriptors.h"
#include "kernel/files/path.h"
#include "kernel/files/proc.h"
#include "kernel/files/root.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"

#define PATH_FLAGS (AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | AT_EMPTY_PATH | AT_STATX_SYNC_TYPE)
#define PSEUDO_TERMINAL_BLOCK 1024 /* which is how much printf takes from the heap */
#define SECTOR_SIZE 512
#define SIZE_PER_NAME 20 /* what Linux's tmpfs reports for a directory */

static struct statx_timestamp timestamp(nanoseconds_t time)
{
    return (struct statx_timestamp){.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
}

static void count_names(const struct inode *directory, struct statx *facts)
{
    facts->stx_nlink = 2; /* its name and its "."; then each subdirectory's ".." */
    facts->stx_size = 2 * SIZE_PER_NAME;
    for (const struct entry *entry = directory_entry_from(directory, 0); entry;
         entry = directory_entry_from(directory, entry->position + 1)) {
        facts->stx_nlink += S_ISDIR(entry->inode->mode);
        facts->stx_size += SIZE_PER_NAME;
    }
}

static struct statx describe(struct inode *inode)
{
    if (inode->proc_file) /* the links of /proc/PID/task count the threads */
        proc_prepare(inode, NULL);
    bool is_host_terminal = S_ISCHR(inode->mode) && !inode->links;
    struct statx facts = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = is_host_terminal ? PSEUDO_TERMINAL_BLOCK : PAGE_SIZE,
        .stx_nlink =
            S_ISREG(inode->mode) || S_ISDIR(inode->mode) ? inode->links : MAX(inode->links, 1),
        .stx_uid = inode->belongs_to_root ? 0 : USER_ID,
        .stx_gid = inode->belongs_to_root ? 0 : USER_ID,
        .stx_mode = inode->mode,
        .stx_ino = inode->number,
        .stx_size = inode->size,
        .stx_blocks =
            S_ISREG(inode->mode) ? (uint64_t)inode->page_count * (PAGE_SIZE / SECTOR_SIZE) : 0,
        .stx_atime = timestamp(inode->accessed),
        .stx_ctime = timestamp(inode->changed),
        .stx_mtime = timestamp(inode->modified),
        .stx_rdev_major = inode->device >> 8,
        .stx_rdev_minor = inode->device & 0xFF,
        .stx_dev_minor = DEVICE_FILE_SYSTEM,
    };
    if (S_ISDIR(inode->mode) && (inode->links || inode == root_directory))
        count_names(inode, &facts);
    return facts;
}

long sys_statx(int start, vaddr_t path, int flags, uint32_t mask, vaddr_t result)
{
    struct inode *inode;
    if (flags & ~PATH_FLAGS || mask & STATX__RESERVED)
        return -EINVAL;
    int error = path_find_user(start, path, flags, &inode);
    if (error)
        return error;
    struct statx facts = describe(inode);
    return copy_to_user(result, &facts, sizeof facts);
}

static int stat64_to_user(vaddr_t result, struct inode *inode)
{
    struct statx facts = describe(inode);
    struct stat64 old = {
        .st_dev = DEVICE_FILE_SYSTEM,
        .__st_ino = facts.stx_ino,
        .st_ino = facts.stx_ino,
        .st_mode = facts.stx_mode,
        .st_nlink = facts.stx_nlink,
        .st_uid = facts.stx_uid,
        .st_gid = facts.stx_gid,
        .st_rdev = inode->device,
        .st_size = facts.stx_size,
        .st_blksize = facts.stx_blksize,
        .st_blocks = facts.stx_blocks,
        .st_atime = facts.stx_atime.tv_sec,
        .st_atime_nsec = facts.stx_atime.tv_nsec,
        .st_mtime = facts.stx_mtime.tv_sec,
        .st_mtime_nsec = facts.stx_mtime.tv_nsec,
        .st_ctime = facts.stx_ctime.tv_sec,
        .st_ctime_nsec = facts.stx_ctime.tv_nsec,
    };
    return copy_to_user(result, &old, sizeof old);
}

long sys_fstatat64(int start, vaddr_t path, vaddr_t result, int flags)
{
    struct inode *inode;
    if (flags & ~PATH_FLAGS)
        return -EINVAL;
    return path_find_user(start, path, flags, &inode) ?: stat64_to_user(result, inode);
}

long sys_stat64(vaddr_t path, vaddr_t result)
{
    return sys_fstatat64(AT_FDCWD, path, result, 0);
}

long sys_lstat64(vaddr_t path, vaddr_t result)
{
    return sys_fstatat64(AT_FDCWD, path, result, AT_SYMLINK_NOFOLLOW);
}

long sys_fstat64(int descriptor, vaddr_t result)
{
    const struct file *file = descriptor_file(descriptor);
    return file ? stat64_to_user(result, file->inode) : -EBADF;
}

static int statfs_to_user(vaddr_t result, size_t size)
{
    uint32_t free_pages = (storage_limit - storage_used) / PAGE_SIZE;
    struct statfs64 facts = {
        .f_type = TMPFS_MAGIC,
        .f_bsize = PAGE_SIZE,
        .f_frsize = PAGE_SIZE,
        .f_blocks = storage_limit / PAGE_SIZE,
        .f_bfree = free_pages,
        .f_bavail = free_pages,
        .f_namelen = NAME_MAX,
    };
    return size == sizeof facts ? copy_to_user(result, &facts, size) : -EINVAL;
}

long sys_statfs64(vaddr_t path, size_t size, vaddr_t result)
{
    struct inode *inode;
    return path_find_user(AT_FDCWD, path, 0, &inode) ?: statfs_to_user(result, size);
}

long sys_fstatfs64(int descriptor, size_t size, vaddr_t result)
{
    return descriptor_file(descriptor) ? statfs_to_user(result, size) : -EBADF;
}
