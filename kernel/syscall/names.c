/* The calls that add, remove and change names in directories. */
#include "kernel/files/file.h"
#include "kernel/files/path.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"

#define RENAME_NO_REPLACE 1

static int find_vacancy(int start, vaddr_t path, uint32_t mode, struct place *place)
{
    int error = path_walk_user(start, path, NAME_ONLY, place);
    if (error)
        return error;
    if (place->inode)
        return -EEXIST;
    return place->has_final_slash && !S_ISDIR(mode) ? -ENOENT : place_check_writable(place);
}

static int make(int start, vaddr_t path, uint32_t mode, struct place *place)
{
    return find_vacancy(start, path, mode, place)
               ?: directory_make(place->directory, place->name, mode, &place->inode);
}

long sys_mkdirat(int start, vaddr_t path, uint32_t mode)
{
    struct place place;
    return make(start, path, S_IFDIR | (mode & 01777 & ~current_process->umask), &place);
}

long sys_mknodat(int start, vaddr_t path, uint16_t mode)
{
    struct place place;
    mode |= mode & S_IFMT ? 0 : S_IFREG;
    if (!S_ISREG(mode) && !S_ISFIFO(mode))
        return -EPERM;
    return make(start, path, mode & ~current_process->umask, &place);
}

long sys_symlinkat(vaddr_t user_target, int start, vaddr_t path)
{
    struct place place;
    char target[PATH_MAX];
    int length = copy_text_from_user(target, user_target, sizeof target);
    if (length <= 0)
        return length ?: -ENOENT;
    int error = make(start, path, S_IFLNK | 0777, &place);
    if (!error && (error = contents_write(place.inode, 0, target, length)))
        directory_remove(place.directory, place.name);
    return error;
}

long sys_linkat(int old_start, vaddr_t old_path, int start, vaddr_t path, int flags)
{
    struct inode *inode;
    struct place place;
    if (flags & ~AT_SYMLINK_FOLLOW)
        return -EINVAL;
    int error = path_find_user(old_start, old_path, flags ? 0 : AT_SYMLINK_NOFOLLOW, &inode)
                    ?: find_vacancy(start, path, S_IFREG, &place);
    if (error)
        return error;
    if (inode->belongs_to_root)
        return -EXDEV; /* /dev and /proc are file systems of their own on Linux */
    if (S_ISDIR(inode->mode))
        return -EPERM;
    return inode->links ? directory_add(place.directory, place.name, inode) : -ENOENT;
}

static bool names_no_entry(const struct place *place)
{
    return strcmp(place->name, ".") == 0 || strcmp(place->name, "..") == 0;
}

/* 0 if the name at PLACE may go, at the request of one who takes it for a directory or not. */
static int check_removable(const struct place *place, bool as_directory)
{
    if (!place->inode)
        return -ENOENT;
    int error = place_check_slash(place) ?: place_check_writable(place);
    if (error)
        return error;
    if (as_directory != S_ISDIR(place->inode->mode))
        return as_directory ? -ENOTDIR : -EISDIR;
    return place->inode->belongs_to_root ? -EBUSY : 0;
}

long sys_unlinkat(int start, vaddr_t path, int flags)
{
    struct place place;
    int error = flags & ~AT_REMOVEDIR ? -EINVAL : path_walk_user(start, path, NAME_ONLY, &place);
    if (error)
        return error;
    if (flags && names_no_entry(&place))
        return strcmp(place.name, "..") == 0 ? -ENOTEMPTY : -EINVAL;
    if ((error = check_removable(&place, flags)))
        return error;
    if (place.inode->names.root)
        return -ENOTEMPTY;
    directory_remove(place.directory, place.name);
    return 0;
}

static bool is_within(struct inode *directory, const struct inode *ancestor)
{
    while (directory != ancestor && directory->entry)
        directory = directory_parent(directory);
    return directory == ancestor;
}

static int check_rename(const struct place *from, const struct place *to, int flags)
{
    if (names_no_entry(from) || names_no_entry(to))
        return -EBUSY;
    if (!from->inode)
        return -ENOENT;
    if (to->inode && flags & RENAME_NO_REPLACE)
        return -EEXIST;
    bool is_directory = S_ISDIR(from->inode->mode);
    if (!is_directory && (from->has_final_slash || to->has_final_slash))
        return -ENOTDIR;
    if (is_within(to->directory, from->inode))
        return -EINVAL;
    if (to->inode && is_within(from->directory, to->inode))
        return -ENOTEMPTY;
    if (to->inode == from->inode)
        return 0;
    int error = check_removable(from, is_directory)
                    ?: to->inode ? check_removable(to, is_directory)
                                 : place_check_writable(to);
    return error ?: to->inode && to->inode->names.root ? -ENOTEMPTY : 0;
}

long sys_renameat2(int old_start, vaddr_t old_path, int start, vaddr_t path, int flags)
{
    struct place from, to;
    if (flags & ~RENAME_NO_REPLACE)
        return -EINVAL;
    int error = path_walk_user(old_start, old_path, NAME_ONLY, &from)
                    ?: path_walk_user(start, path, NAME_ONLY, &to) ?: check_rename(&from, &to, flags);
    if (error || to.inode == from.inode)
        return error;
    if (!(error = directory_add(to.directory, to.name, from.inode)))
        directory_remove(from.directory, from.name);
    return error;
}

long sys_renameat(int old_start, vaddr_t old_path, int start, vaddr_t path)
{
    return sys_renameat2(old_start, old_path, start, path, 0);
}

/* The older forms start from the working directory. */

long sys_mkdir(vaddr_t path, uint32_t mode)
{
    return sys_mkdirat(AT_FDCWD, path, mode);
}

long sys_mknod(vaddr_t path, uint16_t mode)
{
    return sys_mknodat(AT_FDCWD, path, mode);
}

long sys_symlink(vaddr_t target, vaddr_t path)
{
    return sys_symlinkat(target, AT_FDCWD, path);
}

long sys_link(vaddr_t old_path, vaddr_t path)
{
    return sys_linkat(AT_FDCWD, old_path, AT_FDCWD, path, 0);
}

long sys_unlink(vaddr_t path)
{
    return sys_unlinkat(AT_FDCWD, path, 0);
}

long sys_rmdir(vaddr_t path)
{
    return sys_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

long sys_rename(vaddr_t old_path, vaddr_t path)
{
    return sys_renameat(AT_FDCWD, old_path, AT_FDCWD, path);
}
