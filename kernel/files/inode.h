/* An inode is a file apart from its names: a regular file, directory, symbolic link, pipe or
 * device. All live in RAM. Functions that return int give 0 or a negated errno. */
#pragma once

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/stat.h>

#include "kernel/devices/clock.h"
#include "lib/tree.h"
#include "mm/backing.h"

#define DEVICE(major, minor) ((major) << 8 | (minor))
#define DEVICE_TTY DEVICE(5, 0)
#define DEVICE_CONSOLE DEVICE(5, 1)
#define DEVICE_FILE_SYSTEM DEVICE(0, 2)
#define LARGEST_FILE ((uint64_t)UINT32_MAX * PAGE_SIZE)

enum permission {
    MAY_EXECUTE = 1,
    MAY_WRITE = 2,
    MAY_READ = 4
};

/* A name in a directory. */
struct entry {
    struct tree_node by_name, by_position;
    uint32_t position; /* in a listing; it stays the same while other names come and go */
    uint32_t storage;  /* what it is charged */
    struct inode *directory, *inode;
    char name[];
};

struct inode {
    struct backing backing; /* how a region reaches its pages */
    uint32_t number, mode;
    unsigned links;   /* its names */
    unsigned users;   /* its names, open files and regions */
    unsigned writers; /* files open for writing */
    bool belongs_to_root;
    bool is_anonymous_memory; /* behind MAP_SHARED | MAP_ANONYMOUS, so it takes no storage */
    uint64_t size;
    uint32_t page_count; /* of those that have a frame */
    nanoseconds_t accessed, modified, changed;
    struct entry *entry; /* the name that it was last reached by, or NULL */
    char *former_path;   /* if that name has been removed */
    const struct file_operations *operations;

    struct tree pages;                             /* a regular file's bytes, or a link's target */
    struct tree names, listing;                    /* a directory's entries, in two orders */
    uint32_t last_position;                        /* in that listing */
    struct inode *(*leads_to)(struct inode *link); /* a link that names no path: /proc/self/exe */
    struct pipe *pipe;
    const struct proc_file *proc_file;
    uint32_t device;
    unsigned stream; /* which descriptor a standard stream, or a link to one, stands for */
    int pid;         /* whom a file of /proc describes */
};

static inline struct inode *inode_of(struct backing *backing)
{
    return CONTAINER_OF(backing, struct inode, backing);
}

/* inode.c */

/* An empty, nameless inode with one user, or NULL. */
struct inode *inode_create(uint32_t mode);
struct inode *inode_hold(struct inode *inode);
void inode_release(struct inode *inode); /* which may be NULL */

bool inode_permits(const struct inode *inode, unsigned wanted);
void inode_mark_accessed(struct inode *inode);
void inode_mark_modified(struct inode *inode);

/* Files may take half of the RAM that is free after boot, so that a full /tmp leaves room. */
extern size_t storage_used, storage_limit;
void storage_set_limit(void);
bool storage_has_room(uint64_t bytes);
bool storage_take(size_t bytes);
void storage_return(size_t bytes);

/* contents.c */

extern const struct backing_operations contents_backing;

/* Reads up to SIZE bytes into the kernel's memory, and returns how many there were. */
size_t contents_read(struct inode *inode, uint64_t offset, void *bytes, size_t size);
int contents_write(struct inode *inode, uint64_t offset, const void *bytes, size_t size);
void contents_resize(struct inode *inode, uint64_t size);

/* Gives frames to the bytes from START to END, and extends the file to hold them. */
int contents_reserve(struct inode *inode, uint64_t start, uint64_t end);

/* directory.c */

struct entry *directory_entry(const struct inode *directory, const char *name);
struct inode *directory_find(const struct inode *directory, const char *name);

/* The first entry at or after POSITION in the listing, or NULL. */
struct entry *directory_entry_from(const struct inode *directory, uint32_t position);

/* Adds NAME for INODE. If the name is taken, the old entry goes, but only on success. */
int directory_add(struct inode *directory, const char *name, struct inode *inode);
void directory_remove(struct inode *directory, const char *name);

/* Makes an inode that only its new name holds, and sets *MADE. */
int directory_make(struct inode *directory, const char *name, uint32_t mode, struct inode **made);

/* The directory above DIRECTORY; the root, or a removed directory, is its own. */
struct inode *directory_parent(struct inode *directory);

/* Writes the path of INODE into the end of BUFFER and returns its start; NULL if it has none. */
const char *inode_path(const struct inode *inode, char buffer[PATH_MAX]);
