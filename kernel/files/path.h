/* From a path to an inode. Functions that return int give 0 or a negated errno. The inodes that
 * they find are not held, and so are good until the caller sleeps or removes a name. */
#pragma once

#include "kernel/files/inode.h"
#include "lib/format.h"

/* Where a path ends. */
struct place {
    struct inode *directory;
    char name[NAME_MAX + 1];
    struct inode *inode; /* NULL if the directory has no such name */
    bool has_final_slash;
};

enum final_link {
    NAME_ONLY, /* for calls that add or remove a name: even "link/" means the link */
    KEEP_LINK,
    FOLLOW_LINK
};

/* Walks PATH, from START if it is relative. Only its last name may be missing. */
int path_walk(struct inode *start, const char *path, enum final_link final, struct place *place);

/* The same for a program's PATH, from its descriptor START or AT_FDCWD. */
int path_walk_user(int start, vaddr_t path, enum final_link final, struct place *place);

/* Finds an inode that must exist. FLAGS may hold AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH. */
int path_find_user(int start, vaddr_t path, int flags, struct inode **found);

int path_find_executable(const char *path, struct inode **found);

/* 0 unless the path ended in a slash, and PLACE holds something other than a directory. */
int place_check_slash(const struct place *place);

/* 0 if a program may add or remove names at PLACE. */
int place_check_writable(const struct place *place);

const char *path_last_name(const char *path);

/* Prints what /proc calls INODE: its path, or the path that it had. */
void path_print(struct sink *sink, const struct inode *inode);
