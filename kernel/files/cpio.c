/* Unpacks a "newc" cpio archive, the format of Linux's initramfs. Each member is a header of
 * hexadecimal fields, a name and the contents, with the last two padded to multiples of 4. */
#include "kernel/devices/log.h"
#include "kernel/files/path.h"
#include "kernel/files/root.h"
#include "lib/string.h"
#include "mm/frame.h"
#include "mm/mmu.h"

#define MAGIC_SIZE 6
#define FIELD_SIZE 8
#define HEADER_SIZE (MAGIC_SIZE + FIELD_COUNT * FIELD_SIZE)
#define LINKED_FILE_LIMIT 256

enum field {
    INODE,
    MODE,
    LINKS = 4,
    MODIFIED,
    FILE_SIZE,
    NAME_SIZE = 11,
    FIELD_COUNT = 13
};

static unsigned archive_number;
static paddr_t start, next, end;
static paddr_t kept_from; /* the frames below this have been read, and are free */

/* Files that have several names. Each name is a member, and one of them carries the contents. */
static struct {
    uint32_t number;
    struct inode *inode;
} linked[LINKED_FILE_LIMIT];
static unsigned linked_count;

static _Noreturn void damaged(const char *how)
{
    if (archive_number > 1)
        give_up("archive %u is damaged at byte %u: %s", archive_number, next - start, how);
    give_up("the archive is damaged at byte %u: %s", next - start, how);
}

static void check(int error)
{
    if (error)
        give_up("too little memory to unpack the archive");
}

/* The next SIZE bytes, good until the next call. Their RAM is reused as unpacking goes on, so an
 * archive needs little more than its own size. */
static const char *take(size_t size)
{
    if (size > end - next)
        damaged("it is cut short");
    frame_add_range(kept_from, next);
    kept_from = MAX(kept_from, page_round_down(next));
    next += size;
    return physical_to_kernel(next - size);
}

static void skip_padding(void)
{
    take(MIN(-(next - start) % 4, end - next));
}

static void read_header(uint32_t fields[FIELD_COUNT])
{
    const char *magic = physical_to_kernel(next);
    if (end - next < MAGIC_SIZE ||
        !(after_prefix(magic, "070701") || after_prefix(magic, "070702")))
        damaged("it is not an uncompressed cpio archive in the newc format");
    const char *digit = take(HEADER_SIZE) + MAGIC_SIZE;
    for (int field = 0; field < FIELD_COUNT; field++) {
        fields[field] = 0;
        for (int i = 0; i < FIELD_SIZE; i++, digit++) {
            if (digit_value(*digit) >= 16)
                damaged("a header is not hexadecimal");
            fields[field] = fields[field] << 4 | digit_value(*digit);
        }
    }
}

/* Finds where PATH goes, making the directories that the archive has left out. */
static void find_place(char *path, struct place *place)
{
    struct inode *directory = root_directory;
    for (size_t length; directory && path[length = strcspn(path, "/")]; path += length + 1) {
        path[length] = '\0';
        if (length == 0)
            continue;
        int error = path_walk(directory, path, FOLLOW_LINK, place);
        if (!error && !place->inode)
            check(directory_make(place->directory, place->name, S_IFDIR | 0755, &place->inode));
        directory = error ? NULL : place->inode;
    }
    if (!directory || path_walk(directory, *path ? path : ".", KEEP_LINK, place) != 0)
        damaged("a member's path leads nowhere");
}

static struct inode *make_regular(const struct place *place, const uint32_t fields[FIELD_COUNT])
{
    struct inode *inode;
    for (unsigned i = 0; fields[LINKS] > 1 && i < linked_count; i++) {
        if (linked[i].number == fields[INODE]) {
            check(directory_add(place->directory, place->name, linked[i].inode));
            return linked[i].inode;
        }
    }
    check(directory_make(place->directory, place->name, fields[MODE], &inode));
    if (fields[LINKS] > 1) {
        if (linked_count == LINKED_FILE_LIMIT)
            give_up("the archive has more than %d files with several names", LINKED_FILE_LIMIT);
        linked[linked_count].number = fields[INODE];
        linked[linked_count++].inode = inode_hold(inode);
    }
    return inode;
}

/* Returns the inode that the member's contents go to, or NULL. */
static struct inode *make_member(char *path, const uint32_t fields[FIELD_COUNT])
{
    struct place place;
    uint32_t mode = fields[MODE];
    if (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode) && !S_ISFIFO(mode))
        return NULL; /* a device: /dev has its own */
    if (S_ISLNK(mode) && (fields[FILE_SIZE] == 0 || fields[FILE_SIZE] >= PATH_MAX))
        damaged("a symbolic link has no proper target");
    find_place(path, &place);
    if (place.inode && S_ISDIR(place.inode->mode)) {
        if (!S_ISDIR(mode))
            damaged("a file has the name of a directory");
        return NULL;
    }
    if (S_ISREG(mode))
        return make_regular(&place, fields);
    /* A directory's members have yet to be put into it, whatever its mode says. */
    mode |= S_ISDIR(mode) ? S_IXUSR : 0;
    check(directory_make(place.directory, place.name, mode, &place.inode));
    return S_ISLNK(mode) ? place.inode : NULL;
}

/* False for the member that ends an archive. */
static bool unpack_member(void)
{
    static char path[PATH_MAX];
    uint32_t fields[FIELD_COUNT];

    read_header(fields);
    if (fields[NAME_SIZE] < 2 || fields[NAME_SIZE] > sizeof path)
        damaged("a name has an impossible length");
    memcpy(path, take(fields[NAME_SIZE]), fields[NAME_SIZE]);
    if (path[fields[NAME_SIZE] - 1] != '\0')
        damaged("a name has no end");
    skip_padding();
    if (strcmp(path, "TRAILER!!!") == 0)
        return false;

    struct inode *inode = make_member(path, fields);
    for (uint32_t done = 0, count; done < fields[FILE_SIZE]; done += count) {
        count = MIN(fields[FILE_SIZE] - done, PAGE_SIZE);
        const char *bytes = take(count);
        check(inode ? contents_write(inode, done, bytes, count) : 0);
    }
    if (inode)
        inode->modified = fields[MODIFIED] * SECOND;
    skip_padding();
    return true;
}

void cpio_unpack(struct physical_range archive, unsigned number)
{
    archive_number = number;
    start = next = kept_from = archive.start;
    end = archive.end;
    do { /* archives may be joined end to end, with zeros between them */
        while (unpack_member())
            continue;
        while (linked_count)
            inode_release(linked[--linked_count].inode);
        while (next < end && *(const char *)physical_to_kernel(next) == '\0')
            next++;
    } while (next < end);
    frame_add_range(kept_from, page_round_up(end));
}
