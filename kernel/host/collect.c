#include "kernel/host/collect.h"

#include "kernel/files/file.h"
#include "kernel/files/root.h"
#include "kernel/host/link.h"
#include "lib/string.h"

#define COST_OF_A_NAME 512 /* in bytes, so that the limit also holds for many empty files */
#define LONGEST_REQUEST (16 * KB)

/* The first byte of each message. A path follows, unless the comment names something else. */
enum piece {
    PIECE_REQUEST = 'R', /* nothing: the next requested path has its turn */
    PIECE_DIRECTORY = 'D',
    PIECE_FILE = 'F',
    PIECE_BYTES = 'B',   /* more of the last file's contents */
    PIECE_SPECIAL = 'S', /* a link, pipe or device */
    PIECE_TOO_LARGE = 'L',
    PIECE_END = 'E', /* nothing: all has been sent */
};

/* Static, since a program may leave no memory free. */
static char paths[LONGEST_REQUEST], scratch[PATH_MAX];
static uint32_t paths_size, room;

void collect_read_request(struct inode *request)
{
    contents_read(request, 0, &room, sizeof room);
    paths_size = contents_read(request, sizeof room, paths, sizeof paths - 1);
}

static void send(enum piece piece, const char *bytes, size_t size)
{
    char first = piece;
    link_begin(MESSAGE_COLLECTED);
    link_append(&first, 1);
    link_append(bytes, size);
    link_end();
}

/* Sends the name of ENTRY and, for a file, its contents. True if it is a directory to go into. */
static bool send_entry(struct entry *entry)
{
    struct inode *inode = entry->inode;
    inode->entry = entry; /* a file may have several names */
    const char *path = inode_path(inode, scratch);
    bool is_file = S_ISREG(inode->mode) && inode->operations == &regular_operations;
    uint64_t cost = COST_OF_A_NAME + (is_file ? inode->size : 0);
    if (!path || cost > room) {
        send(PIECE_TOO_LARGE, path ?: entry->name, strlen(path ?: entry->name));
        room -= MIN(room, COST_OF_A_NAME);
        return false;
    }
    room -= cost;
    enum piece piece = is_file ? PIECE_FILE : PIECE_SPECIAL;
    send(S_ISDIR(inode->mode) ? PIECE_DIRECTORY : piece, path, strlen(path));
    for (uint32_t offset = 0; is_file && offset < inode->size; offset += sizeof scratch)
        send(PIECE_BYTES, scratch, contents_read(inode, offset, scratch, sizeof scratch));
    return S_ISDIR(inode->mode);
}

/* A loop, since directories may be nested more deeply than the kernel's stack could recurse. */
static void send_tree(struct entry *top)
{
    for (struct entry *entry = top, *next; entry; entry = next) {
        bool has_room = room > 0;
        next = send_entry(entry) ? directory_entry_from(entry->inode, 0) : NULL;
        for (; has_room && !next && entry != top; entry = entry->directory->entry)
            if (entry->position != UINT32_MAX)
                next = directory_entry_from(entry->directory, entry->position + 1);
    }
}

static struct entry *find(char *path)
{
    struct entry *entry = NULL;
    for (struct inode *inode = root_directory; *path == '/'; inode = entry->inode) {
        char *name = path + 1;
        path = name + strcspn(name, "/");
        char separator = *path;
        *path = '\0';
        entry = S_ISDIR(inode->mode) ? directory_entry(inode, name) : NULL;
        *path = separator;
        if (!entry)
            break;
    }
    return entry;
}

void collect_send(void)
{
    for (char *path = paths; path < paths + paths_size; path += strlen(path) + 1) {
        send(PIECE_REQUEST, "", 0);
        send_tree(find(path));
    }
    if (paths_size)
        send(PIECE_END, "", 0);
}
