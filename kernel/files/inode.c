#include "kernel/files/inode.h"

#include "kernel/files/file.h"
#include "mm/frame.h"
#include "mm/kmalloc.h"

size_t storage_used, storage_limit = SIZE_MAX / 2;

static const struct file_operations *operations_for(uint32_t mode)
{
    if (S_ISDIR(mode))
        return &directory_operations;
    return S_ISFIFO(mode) ? &pipe_operations : &regular_operations;
}

struct inode *inode_create(uint32_t mode)
{
    static uint32_t last_number;
    struct inode *inode = kmalloc(sizeof *inode);
    if (!inode)
        return NULL;
    *inode = (struct inode){
        .backing = {.operations = &contents_backing},
        .number = ++last_number,
        .mode = mode,
        .users = 1,
        .operations = operations_for(mode),
        .last_position = INT32_MAX,
    };
    inode->accessed = inode->modified = inode->changed = clock_date();
    return inode;
}

struct inode *inode_hold(struct inode *inode)
{
    inode->users++;
    return inode;
}

void inode_release(struct inode *inode)
{
    if (!inode || --inode->users > 0)
        return;
    ASSERT(!inode->names.root);
    contents_resize(inode, 0);
    kfree(inode->former_path);
    kfree(inode);
}

bool inode_permits(const struct inode *inode, unsigned wanted)
{
    unsigned granted = inode->belongs_to_root ? inode->mode : inode->mode >> 6;
    return (granted & wanted) == wanted;
}

/* As with Linux's default, relatime, only the first reading after a change is noted. */
void inode_mark_accessed(struct inode *inode)
{
    if (inode->accessed <= MAX(inode->modified, inode->changed))
        inode->accessed = clock_date();
}

void inode_mark_modified(struct inode *inode)
{
    inode->modified = inode->changed = clock_date();
}

void storage_set_limit(void)
{
    storage_limit = storage_used + frames_free / 2 * PAGE_SIZE;
}

bool storage_has_room(uint64_t bytes)
{
    return storage_used + bytes <= storage_limit;
}

bool storage_take(size_t bytes)
{
    if (!storage_has_room(bytes))
        return false;
    storage_used += bytes;
    return true;
}

void storage_return(size_t bytes)
{
    storage_used -= bytes;
}
