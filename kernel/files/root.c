#include "kernel/files/root.h"

#include "kernel/devices/log.h"
#include "kernel/files/proc.h"

struct inode *root_directory;

struct inode *root_make(struct inode *directory, const char *name, uint32_t mode)
{
    struct inode *inode = directory_find(directory, name);
    /* What the archive has put into a directory stays. */
    if (inode && S_ISDIR(inode->mode) && !S_ISDIR(mode))
        give_up("the archive has a directory where the kernel's file \"%s\" belongs", name);
    if (!(inode && S_ISDIR(inode->mode)) && directory_make(directory, name, mode, &inode) != 0)
        give_up("too little memory to make /dev, /proc and /tmp");
    inode->mode = mode;
    inode->belongs_to_root = true;
    return inode;
}

void root_init(const struct physical_range *archives, size_t count)
{
    if (!(root_directory = inode_create(S_IFDIR | 0755)))
        give_up("too little memory to unpack the archive");
    for (size_t i = 0; i < count; i++)
        cpio_unpack(archives[i], i + 1);
    dev_init(root_make(root_directory, "dev", S_IFDIR | 0755));
    proc_init(root_make(root_directory, "proc", S_IFDIR | 0555));
    root_make(root_directory, "tmp", S_IFDIR | S_ISVTX | 0777);
    storage_set_limit();
}
