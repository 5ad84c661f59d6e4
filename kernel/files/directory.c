/* Directories: names for inodes. */
#include "kernel/files/file.h"
#include "kernel/files/root.h"
#include "lib/string.h"
#include "mm/kmalloc.h"

#define STORAGE_PER_NAME 512 /* an entry and an inode, with room for a long name */

static bool name_precedes(const struct tree_node *node, const void *name)
{
    return strcmp(CONTAINER_OF(node, struct entry, by_name)->name, name) < 0;
}

static bool position_precedes(const struct tree_node *node, const void *position)
{
    return CONTAINER_OF(node, struct entry, by_position)->position < *(const uint32_t *)position;
}

struct entry *directory_entry(const struct inode *directory, const char *name)
{
    struct tree_node *node = tree_search(&directory->names, name_precedes, name);
    struct entry *entry = node ? CONTAINER_OF(node, struct entry, by_name) : NULL;
    return entry && strcmp(entry->name, name) == 0 ? entry : NULL;
}

struct inode *directory_find(const struct inode *directory, const char *name)
{
    const struct entry *entry = directory_entry(directory, name);
    return entry ? entry->inode : NULL;
}

struct entry *directory_entry_from(const struct inode *directory, uint32_t position)
{
    struct tree_node *node = tree_search(&directory->listing, position_precedes, &position);
    return node ? CONTAINER_OF(node, struct entry, by_position) : NULL;
}

int directory_add(struct inode *directory, const char *name, struct inode *inode)
{
    /* /proc must work even when /tmp is full. */
    bool is_kernels = directory->belongs_to_root && !inode_permits(directory, MAY_WRITE);
    size_t storage = is_kernels ? 0 : STORAGE_PER_NAME;
    if (!storage_take(storage))
        return -ENOSPC;
    struct entry *entry = kmalloc(sizeof *entry + strlen(name) + 1);
    if (!entry) {
        storage_return(storage);
        return -ENOMEM;
    }
    /* Positions count down, so the newest name is listed first, as in Linux's tmpfs. */
    *entry = (struct entry){.position = --directory->last_position,
                            .storage = storage,
                            .directory = directory,
                            .inode = inode_hold(inode)};
    memcpy(entry->name, name, strlen(name) + 1);
    directory_remove(directory, name);
    tree_insert_before(&directory->names, tree_search(&directory->names, name_precedes, name),
                       &entry->by_name);
    tree_insert_before(&directory->listing,
                       tree_search(&directory->listing, position_precedes, &entry->position),
                       &entry->by_position);
    inode->entry = entry;
    inode->links++;
    inode->changed = clock_date();
    inode_mark_modified(directory);
    return 0;
}

/* What still uses INODE shows the name that it had: "/tmp/x (deleted)". */
static void remember_path(struct inode *inode)
{
    static char buffer[PATH_MAX];
    const char *path = inode->users > inode->links ? inode_path(inode, buffer) : NULL;
    kfree(inode->former_path);
    inode->former_path = path ? text_duplicate(path, strlen(path)) : NULL;
    inode->entry = NULL;
}

void directory_remove(struct inode *directory, const char *name)
{
    struct entry *entry = directory_entry(directory, name);
    if (!entry)
        return;
    struct inode *inode = entry->inode;
    if (inode->entry == entry)
        remember_path(inode);
    tree_remove(&directory->names, &entry->by_name);
    tree_remove(&directory->listing, &entry->by_position);
    storage_return(entry->storage);
    kfree(entry);
    inode_mark_modified(directory);
    inode->links--;
    inode->changed = clock_date();
    inode_release(inode);
}

int directory_make(struct inode *directory, const char *name, uint32_t mode, struct inode **made)
{
    *made = inode_create(mode);
    int error = *made ? directory_add(directory, name, *made) : -ENOMEM;
    inode_release(*made);
    return error;
}

struct inode *directory_parent(struct inode *directory)
{
    return directory->entry ? directory->entry->directory : directory;
}

const char *inode_path(const struct inode *inode, char buffer[PATH_MAX])
{
    char *start = buffer + PATH_MAX - 1;
    *start = '\0';
    for (; inode != root_directory; inode = inode->entry->directory) {
        if (!inode->entry)
            return NULL;
        size_t length = strlen(inode->entry->name);
        if (length >= (size_t)(start - buffer))
            return NULL;
        memcpy(start -= length, inode->entry->name, length);
        *--start = '/';
    }
    return *start ? start : "/";
}

static long directory_read(struct file *file, struct transfer *transfer)
{
    (void)file;
    (void)transfer;
    return -EISDIR;
}

const struct file_operations directory_operations = {.read = directory_read, .is_seekable = true};
