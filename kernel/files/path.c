#include "kernel/files/path.h"

#include "kernel/files/descriptors.h"
#include "kernel/files/proc.h"
#include "kernel/files/root.h"
#include "kernel/process/process.h"
#include "kernel/process/user.h"
#include "lib/string.h"

#define LINK_LIMIT 40

/* The part of the path that is still to be walked lies at the end of this, so that a link's target
 * can be put in front of it. One is enough, since a walk never sleeps. */
static char pending[2 * PATH_MAX];

static struct inode *look_up(struct inode *directory, const char *name)
{
    if (strcmp(name, ".") == 0)
        return directory;
    if (strcmp(name, "..") == 0)
        return directory_parent(directory);
    proc_prepare(directory, name);
    struct entry *entry = directory_entry(directory, name);
    if (!entry)
        return NULL;
    entry->inode->entry = entry;
    return entry->inode;
}

/* Moves PLACE down by the first name of *REST, and *REST past that name. */
static int step(struct place *place, char **rest)
{
    size_t length = strcspn(*rest, "/");
    if (!place->inode)
        return -ENOENT;
    if (!S_ISDIR(place->inode->mode))
        return -ENOTDIR;
    if (!inode_permits(place->inode, MAY_EXECUTE))
        return -EACCES;
    if (length > NAME_MAX)
        return -ENAMETOOLONG;
    memcpy(place->name, *rest, length);
    place->name[length] = '\0';
    *rest += length;
    place->directory = place->inode;
    place->inode = look_up(place->directory, place->name);
    return 0;
}

static int follow(struct place *place, char **rest)
{
    struct inode *link = place->inode;
    if (link->leads_to)
        return (place->inode = link->leads_to(link)) ? 0 : -ENOENT;
    if (link->size > (size_t)(*rest - pending))
        return -ENAMETOOLONG;
    *rest -= link->size;
    contents_read(link, 0, *rest, link->size);
    place->inode = **rest == '/' ? root_directory : place->directory;
    return 0;
}

static bool is_only_slashes(const char *text)
{
    while (*text == '/')
        text++;
    return !*text;
}

static bool should_follow(const char *rest, enum final_link final)
{
    return final == NAME_ONLY ? !is_only_slashes(rest) : *rest || final == FOLLOW_LINK;
}

int path_walk(struct inode *start, const char *path, enum final_link final, struct place *place)
{
    size_t size = strlen(path) + 1;
    char *rest = memcpy(pending + sizeof pending - size, path, size);
    start = *path == '/' ? root_directory : start;
    *place = (struct place){.directory = start, .name = ".", .inode = start};
    if (!*path)
        return -ENOENT;

    for (unsigned links = 0; *rest;) {
        place->has_final_slash = *rest == '/';
        if (*rest == '/') {
            rest++;
            continue;
        }
        int error = step(place, &rest);
        if (!error && place->inode && S_ISLNK(place->inode->mode) && should_follow(rest, final))
            error = ++links > LINK_LIMIT ? -ELOOP : follow(place, &rest);
        if (error)
            return error;
    }
    return final == NAME_ONLY ? 0 : place_check_slash(place);
}

int place_check_slash(const struct place *place)
{
    return place->has_final_slash && place->inode && !S_ISDIR(place->inode->mode) ? -ENOTDIR : 0;
}

static struct inode *inode_behind(int descriptor)
{
    const struct file *file = descriptor_file(descriptor);
    return descriptor == AT_FDCWD ? current_process->working_directory : file ? file->inode : NULL;
}

int path_walk_user(int start, vaddr_t user_path, enum final_link final, struct place *place)
{
    char path[PATH_MAX];
    int length = copy_text_from_user(path, user_path, sizeof path);
    if (length < 0)
        return length;
    if (length > 0 && *path != '/' && !inode_behind(start))
        return -EBADF;
    return path_walk(inode_behind(start), path, final, place);
}

int path_find_user(int start, vaddr_t path, int flags, struct inode **found)
{
    char first;
    if (flags & AT_EMPTY_PATH && copy_from_user(&first, path, 1) == 0 && first == '\0')
        return (*found = inode_behind(start)) ? 0 : -EBADF;

    struct place place;
    int error =
        path_walk_user(start, path, flags & AT_SYMLINK_NOFOLLOW ? KEEP_LINK : FOLLOW_LINK, &place);
    if (error)
        return error;
    return (*found = place.inode) ? 0 : -ENOENT;
}

int path_find_executable(const char *path, struct inode **found)
{
    struct place place;
    int error = path_walk(current_process->working_directory, path, FOLLOW_LINK, &place);
    if (error)
        return error;
    if (!(*found = place.inode))
        return -ENOENT;
    if (!S_ISREG(place.inode->mode) || !inode_permits(place.inode, MAY_EXECUTE))
        return -EACCES;
    return place.inode->writers ? -ETXTBSY : 0;
}

int place_check_writable(const struct place *place)
{
    if (place->directory != root_directory && place->directory->links == 0)
        return -ENOENT;
    return inode_permits(place->directory, MAY_WRITE | MAY_EXECUTE) ? 0 : -EACCES;
}

const char *path_last_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

void path_print(struct sink *sink, const struct inode *inode)
{
    static char buffer[PATH_MAX];
    const char *path = inode_path(inode, buffer);
    if (path)
        print(sink, "%s", path);
    else if (inode->is_anonymous_memory || inode->former_path)
        print(sink, "%s (deleted)", inode->former_path ?: "/dev/zero");
    else
        print(sink, "%s:[%u]", S_ISFIFO(inode->mode) ? "pipe" : "inode", inode->number);
}
