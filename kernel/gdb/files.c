/* Lets GDB read the machine's files, so that `target remote` alone finds the program, its
 * libraries and /proc/PID/maps. */
#include "kernel/files/path.h"
#include "kernel/files/proc.h"
#include "kernel/gdb/stub.h"
#include "kernel/process/process.h"
#include "lib/string.h"

#define OPEN_LIMIT 64
#define MOST_PER_READ (PACKET_SIZE / 2 - 16) /* every byte may need an escape */

static struct inode *open_files[OPEN_LIMIT];

static void open_file(const char *text)
{
    static char path[PATH_MAX];
    struct place place;
    unsigned number = 0;

    path[take_bytes(&text, path, sizeof path - 1)] = '\0';
    while (number < OPEN_LIMIT && open_files[number])
        number++;
    if (path_walk(current_process->working_directory, path, FOLLOW_LINK, &place) != 0 ||
        !place.inode) {
        reply("F-1,%x", ENOENT);
    } else if (number == OPEN_LIMIT) {
        reply("F-1,%x", EMFILE);
    } else {
        open_files[number] = inode_hold(place.inode);
        reply("F%x", number);
    }
}

static size_t read_proc_file(const struct inode *inode, size_t offset, char *bytes, size_t size)
{
    struct buffer text = buffer_empty();
    if (inode->pid == current_process->pid && inode->proc_file->describe)
        inode->proc_file->describe(&text, current_thread);
    size = offset < text.size ? MIN(size, text.size - offset) : 0;
    memcpy(bytes, text.bytes + offset, size);
    buffer_clear(&text);
    return size;
}

static void read_file(struct inode *inode, const char *text)
{
    static char bytes[MOST_PER_READ];
    size_t size = take_number(&text), offset = take_number(&text);
    size = MIN(size, sizeof bytes);
    size = inode->proc_file ? read_proc_file(inode, offset, bytes, size)
                            : contents_read(inode, offset, bytes, size);
    print(reply_begin(), "F%x;", size);
    reply_binary(bytes, size);
    reply_end();
}

static void describe_file(const struct inode *inode)
{
    enum {
        MODE = 2,
        SIZE_LOW = 8,
        WORDS = 16
    }; /* the protocol's struct stat is big-endian */
    uint32_t facts[WORDS] = {
        [MODE] = __builtin_bswap32(inode->mode), [SIZE_LOW] = __builtin_bswap32(inode->size)};
    print(reply_begin(), "F%x;", sizeof facts);
    reply_binary(facts, sizeof facts);
    reply_end();
}

bool answer_about_files(const char *packet)
{
    const char *operation = after_prefix(packet, "vFile:");
    if (!operation || !operation[strcspn(operation, ":")])
        return false;
    const char *text = operation + strcspn(operation, ":") + 1;
    if (after_prefix(operation, "open:")) {
        open_file(text);
        return true;
    }
    struct inode **slot = &open_files[take_number(&text) % OPEN_LIMIT];
    if (*slot && after_prefix(operation, "pread:")) {
        read_file(*slot, text);
    } else if (*slot && after_prefix(operation, "fstat:")) {
        describe_file(*slot);
    } else if (after_prefix(operation, "close:")) {
        inode_release(*slot);
        *slot = NULL;
        reply("F0");
    } else {
        return false;
    }
    return true;
}
