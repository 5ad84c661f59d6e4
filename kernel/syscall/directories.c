/* The calls that enter and list directories, and read links. */
#include "kernel/files/descriptors.h"
#include "kernel/files/path.h"
#include "kernel/files/proc.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"

struct __attribute__((packed)) directory_record { /* Linux's struct linux_dirent64 */
    uint64_t inode_number, next_position;
    uint16_t size;
    uint8_t type;
    char name[NAME_MAX + 8];
};

static int enter(struct inode *directory)
{
    if (!S_ISDIR(directory->mode))
        return -ENOTDIR;
    if (!inode_permits(directory, MAY_EXECUTE))
        return -EACCES;
    inode_hold(directory);
    inode_release(current_process->working_directory);
    current_process->working_directory = directory;
    return 0;
}

long sys_chdir(vaddr_t path)
{
    struct inode *directory;
    return path_find_user(AT_FDCWD, path, 0, &directory) ?: enter(directory);
}

long sys_fchdir(int descriptor)
{
    const struct file *file = descriptor_file(descriptor);
    return file ? enter(file->inode) : -EBADF;
}

long sys_getcwd(vaddr_t result, size_t capacity)
{
    char buffer[PATH_MAX];
    const char *path = inode_path(current_process->working_directory, buffer);
    if (!path)
        return current_process->working_directory->entry ? -ENAMETOOLONG : -ENOENT;
    size_t size = strlen(path) + 1;
    return size > capacity ? -ERANGE : copy_to_user(result, path, size) ?: (long)size;
}

/* Positions 0 and 1 are "." and "..". False at the end of the listing. */
static bool record_at(struct inode *directory, uint64_t position, struct directory_record *record)
{
    const struct inode *inode = position == 0 ? directory : directory_parent(directory);
    const char *name = position == 0 ? "." : "..";
    if (position >= 2) {
        const struct entry *entry = directory_entry_from(directory, MIN(position, UINT32_MAX));
        if (!entry)
            return false;
        inode = entry->inode;
        name = entry->name;
        position = entry->position;
    }
    size_t size = (offsetof(struct directory_record, name) + strlen(name) + 8) & ~7u;
    *record = (struct directory_record){inode->number, position + 1, size, inode->mode >> 12, ""};
    memcpy(record->name, name, strlen(name));
    return true;
}

long sys_getdents64(int descriptor, vaddr_t result, size_t capacity)
{
    struct file *file = descriptor_file(descriptor);
    if (!file || file->flags & O_PATH)
        return -EBADF;
    if (!S_ISDIR(file->inode->mode))
        return -ENOTDIR;

    if (file->position == 0)
        proc_prepare(file->inode, NULL);
    long done = 0;
    for (struct directory_record record; record_at(file->inode, file->position, &record);) {
        int error = record.size > capacity - done
                        ? -EINVAL
                        : copy_to_user(result + done, &record, record.size);
        if (error)
            return done ?: error;
        done += record.size;
        file->position = record.next_position;
    }
    return done;
}

static void print_target(struct buffer *text, struct inode *link)
{
    const struct inode *target = link->leads_to ? link->leads_to(link) : NULL;
    char byte;
    if (target && target == current_process->proc_directory && !link->pid)
        print(&text->sink, "%d", current_process->pid); /* /proc/self is relative */
    else if (target)
        path_print(&text->sink, target);
    for (size_t offset = 0; contents_read(link, offset, &byte, 1); offset++)
        buffer_append(text, &byte, 1);
}

long sys_readlinkat(int start, vaddr_t path, vaddr_t result, int capacity)
{
    struct inode *link;
    int error = capacity <= 0 ? -EINVAL : path_find_user(start, path, AT_SYMLINK_NOFOLLOW, &link);
    if (error || !S_ISLNK(link->mode))
        return error ?: -EINVAL;

    struct buffer text = buffer_empty();
    print_target(&text, link);
    size_t size = MIN(text.size, (size_t)capacity);
    error = text.failed ? -ENOMEM : !size ? -ENOENT : copy_to_user(result, text.bytes, size);
    buffer_clear(&text);
    return error ?: (long)size;
}

long sys_readlink(vaddr_t path, vaddr_t result, int capacity)
{
    return sys_readlinkat(AT_FDCWD, path, result, capacity);
}
