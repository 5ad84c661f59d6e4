/* Opening, closing, reading and writing. A read is cut to one byte more than there is room for, so
 * that it does no harm before it is reported. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/check/heap.h"
#include "lib/check/library.h"

void need_open(const void *file)
{
    const struct block *block = heap_block_starting_at((uint32_t)file);
    if (block && block->state == FREED) {
        mistake.address = (uint32_t)file;
        mistake.block = (uint32_t)block;
        stop(CLOSED_FILE, "closed-file", "used a FILE after fclose");
    }
}

WRAPPER(FILE *, fopen, const char *name, const char *mode)
{
    ENTER();
    need_string(name, SIZE_MAX);
    return adopt(fopen(name, mode), FOPEN, "fopen");
}

WRAPPER(int, fclose, FILE *file)
{
    ENTER();
    need_open(file);
    uint16_t site = current_site("fclose");
    struct block *block = heap_block_starting_at((uint32_t)file);
    int result = fclose(file);
    if (block && block->state == FREED)
        block->freed = site;
    return result;
}

static size_t harmless_size(const char *start, size_t size)
{
    size_t room = room_at(start, size);
    return room < size ? room + 1 : size;
}

WRAPPER(char *, fgets, char *line, int size, FILE *file)
{
    ENTER();
    need_open(file);
    size_t most = size > 0 && line ? harmless_size(line, size) : (size_t)size;
    char *result = fgets(line, most == 1 && size > 1 ? 2 : most, file);
    need_room(line, result ? strlen(result) + 1 : 0);
    forget_rooms();
    return result;
}

WRAPPER(ssize_t, getline, char **line, size_t *size, FILE *file)
{
    const struct frame *frame = ENTER();
    need_open(file);
    need_set(line, sizeof *line);
    const char *old = *line;
    ssize_t length = getline(line, size, file);
    entry_frame = frame;
    unset_clear(size, sizeof *size);
    unset_clear(*line, length < 0 ? 0 : length + 1);
    if (*line != old)
        adopt(*line, MALLOC, "getline");
    return length;
}

WRAPPER(size_t, fread, char *to, size_t size, size_t count, FILE *file)
{
    ENTER();
    need_open(file);
    size_t done = fread(to, 1, harmless_size(to, size * count), file);
    need_room(to, done);
    return size ? done / size : 0;
}

WRAPPER(ssize_t, read, int descriptor, char *to, size_t size)
{
    ENTER();
    ssize_t done = read(descriptor, to, harmless_size(to, size));
    need_room(to, done < 0 ? 0 : done);
    return done;
}

/* A record may well have padding and unused room, so only its first byte must be set. */
static void need_written(const char *from, size_t size, size_t count)
{
    need_access(from, size * count, false);
    bool is_number = size == sizeof(short) || size == sizeof(int) || size == sizeof(double);
    for (size_t i = 0; size && i < count && (is_number || !i); i++)
        need_set(from + i * size, is_number ? size : 1);
}

WRAPPER(size_t, fwrite, const char *from, size_t size, size_t count, FILE *file)
{
    ENTER();
    need_open(file);
    need_written(from, size, count);
    return fwrite(from, size, count, file);
}

WRAPPER(ssize_t, write, int descriptor, const char *from, size_t size)
{
    ENTER();
    need_written(from, 1, size);
    return write(descriptor, from, size);
}
