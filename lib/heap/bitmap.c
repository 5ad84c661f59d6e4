#include "bitmap.h"

#include "misuse.h"

/* The low bit of each pair, which is set unless the block is free. */
#define USED_BITS 0x55555555u

/* A word's share of the checksum. It is 0 for an empty word, so the map can grow. */
static uint32_t bitmap_hash(size_t position, uint32_t word)
{
    uint32_t mixed = word * (2 * position + 1) * 0x9e3779b1u;
    return mixed ^ mixed >> 15;
}

static bool bitmap_is_sound(const struct bitmap *bitmap, const uint32_t *copy)
{
    uint32_t checksum = 0;
    for (size_t position = 0; position < BITMAP_WORDS(bitmap->count); position++)
        checksum += bitmap_hash(position, copy[position]);
    return checksum == bitmap->checksum;
}

void bitmap_repair(struct bitmap *bitmap)
{
    size_t bytes = BITMAP_WORDS(bitmap->count) * sizeof(uint32_t);
    if (bitmap_is_sound(bitmap, bitmap->backup))
        memcpy(bitmap->map, bitmap->backup, bytes);
    else if (bitmap_is_sound(bitmap, bitmap->map))
        memcpy(bitmap->backup, bitmap->map, bytes);
    else
        misuse_stop(MISUSE_CORRUPTION, bitmap->map);
    bitmap->repairs++;
}

/* Every read of the map comes through here, so damage is mended before it can mislead. */
static uint32_t bitmap_read(struct bitmap *bitmap, size_t position)
{
    if (bitmap->map[position] != bitmap->backup[position])
        bitmap_repair(bitmap);
    return bitmap->map[position];
}

static void bitmap_write(struct bitmap *bitmap, size_t position, uint32_t word)
{
    bitmap->checksum += bitmap_hash(position, word) - bitmap_hash(position, bitmap->map[position]);
    bitmap->map[position] = bitmap->backup[position] = word;
    if ((word & USED_BITS) == USED_BITS)
        bitmap->full[position / 32] |= 1u << position % 32;
    else
        bitmap->full[position / 32] &= ~(1u << position % 32);
}

enum bitmap_mark bitmap_get(struct bitmap *bitmap, size_t index)
{
    return bitmap_read(bitmap, index / BITMAP_PER_WORD) >> index % BITMAP_PER_WORD * 2 & 3;
}

void bitmap_set(struct bitmap *bitmap, size_t index, size_t length, enum bitmap_mark mark)
{
    if (mark == BITMAP_FREE && index < bitmap->lowest_free)
        bitmap->lowest_free = index;
    while (length) {
        size_t position = index / BITMAP_PER_WORD, skipped = index % BITMAP_PER_WORD;
        size_t here = length < BITMAP_PER_WORD - skipped ? length : BITMAP_PER_WORD - skipped;
        uint32_t mask = UINT32_MAX >> (32 - 2 * here) << 2 * skipped;
        uint32_t others = bitmap_read(bitmap, position) & ~mask;
        bitmap_write(bitmap, position, others | (mark * USED_BITS & mask));
        index += here;
        length -= here;
    }
}

size_t bitmap_next_free(struct bitmap *bitmap, size_t index)
{
    while (index < bitmap->count) {
        size_t position = index / BITMAP_PER_WORD;

        /* One word of the second level passes over as many as 512 used blocks. */
        uint32_t open = ~bitmap->full[position / 32] >> position % 32;
        if (!(open & 1)) {
            position += open ? (size_t)__builtin_ctz(open) : 32 - position % 32;
            index = position * BITMAP_PER_WORD;
            continue;
        }
        uint32_t free = (~bitmap_read(bitmap, position) & USED_BITS) >> index % BITMAP_PER_WORD * 2;
        if (free)
            return index + __builtin_ctz(free) / 2;
        index = (position + 1) * BITMAP_PER_WORD;
    }
    return bitmap->count;
}

size_t bitmap_run(struct bitmap *bitmap, size_t index, size_t limit, enum bitmap_mark mark)
{
    size_t end = index;
    while (end < bitmap->count && end - index < limit) {
        uint32_t word = bitmap_read(bitmap, end / BITMAP_PER_WORD);
        uint32_t different = (word ^ mark * USED_BITS) >> end % BITMAP_PER_WORD * 2;
        if (different) {
            end += __builtin_ctz(different) / 2;
            break;
        }
        end += BITMAP_PER_WORD - end % BITMAP_PER_WORD;
    }
    return end - index < limit ? end - index : limit;
}
