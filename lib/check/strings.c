/* The functions of <string.h> whose reach depends on what they find. */
#include <stdlib.h>
#include <string.h>

#include "lib/check/heap.h"
#include "lib/check/library.h"

#define ROOMS 8

/* An array within a struct has no guard after it. The macros of include/ tell its size here. */
static PER_THREAD struct {
    uint32_t inverted_start; /* so that it is no pointer to the search for leaks */
    size_t size;
    uint32_t ebp;
} rooms[ROOMS];

EXPORTED char *__check_note_room(const void *start, size_t size)
{
    static PER_THREAD unsigned next;
    const struct frame *frame = __builtin_frame_address(0);
    rooms[next].inverted_start = ~(uint32_t)start;
    rooms[next].size = size;
    rooms[next].ebp = (uint32_t)frame->saved_ebp;
    next = (next + 1) % ROOMS;
    return (char *)start;
}

static size_t member_room(const char *start)
{
    for (int i = 0; i < ROOMS; i++)
        if (rooms[i].inverted_start == ~(uint32_t)start &&
            rooms[i].ebp == (uint32_t)entry_frame->saved_ebp)
            return rooms[i].size;
    return SIZE_MAX;
}

size_t room_at(const char *start, size_t most)
{
    size_t member = member_room(start);
    return usable_bytes(start, member < most ? member : most);
}

/* The SIZE bytes at START are about to be set. */
void need_room(char *start, size_t size)
{
    size_t member = member_room(start);
    if (size > member && usable_bytes(start, member + 1) > member) {
        mistake.address = (uint32_t)start;
        mistake.size = size;
        mistake.left = member;
        stop(PAST_MEMBER, "out-of-bounds", "wrote past the end of an array in a struct");
    }
    need_access(start, size, true);
    unset_clear(start, size);
}

void forget_rooms(void)
{
    memset(rooms, 0, sizeof rooms);
}

static void need_character(const char *string, size_t index)
{
    const char *at = string + index;
    bool is_usable = !*mark_of((uint32_t)at) || usable_bytes(at, 1);
    if (is_usable && (*(const uint8_t *)at != UNSET_BYTE || !is_unset(at)))
        return;
    if (!index) {
        need_access(at, 1, false);
        need_set(at, 1);
    }
    mistake.address = (uint32_t)string;
    mistake.size = index;
    mistake.left = is_usable;
    mistake.block = (uint32_t)heap_nearest_block((uint32_t)string);
    stop(NO_TERMINATOR, "unterminated-string", "passed a string that has no final zero");
}

size_t need_string(const char *string, size_t most)
{
    size_t length = 0;
    if ((uint32_t)string < NEAR_NULL)
        return 0; /* the library meets it, as it would without --check */
    for (; length < most; length++) {
        need_character(string, length);
        if (!string[length])
            break;
    }
    return length;
}

static void need_until_difference(const char *a, const char *b, size_t most)
{
    for (size_t i = 0; i < most && (uint32_t)a >= NEAR_NULL && (uint32_t)b >= NEAR_NULL; i++) {
        need_character(a, i);
        need_character(b, i);
        if (a[i] != b[i] || !a[i])
            break;
    }
}

WRAPPER(int, strncmp, const char *a, const char *b, size_t most)
{
    ENTER();
    need_until_difference(a, b, most);
    return strncmp(a, b, most);
}

WRAPPER(int, strcmp, const char *a, const char *b)
{
    ENTER();
    need_until_difference(a, b, SIZE_MAX);
    return strcmp(a, b);
}

WRAPPER(char *, strchr, const char *string, int wanted)
{
    ENTER();
    for (size_t i = 0; (uint32_t)string >= NEAR_NULL; i++) {
        need_character(string, i);
        if (string[i] == (char)wanted || !string[i])
            break;
    }
    return (char *)strchr(string, wanted);
}

WRAPPER(char *, strcpy, char *to, const char *from)
{
    ENTER();
    need_room(to, need_string(from, SIZE_MAX) + 1);
    forget_rooms();
    return strcpy(to, from);
}

WRAPPER(char *, strncpy, char *to, const char *from, size_t size)
{
    ENTER();
    need_string(from, size);
    need_room(to, size);
    forget_rooms();
    return strncpy(to, from, size);
}

WRAPPER(char *, strcat, char *to, const char *from)
{
    ENTER();
    need_room(to, need_string(to, SIZE_MAX) + need_string(from, SIZE_MAX) + 1);
    forget_rooms();
    return strcat(to, from);
}

WRAPPER(char *, strncat, char *to, const char *from, size_t most)
{
    ENTER();
    need_room(to, need_string(to, SIZE_MAX) + need_string(from, most) + 1);
    forget_rooms();
    return strncat(to, from, most);
}

WRAPPER(char *, strdup, const char *string)
{
    ENTER();
    need_string(string, SIZE_MAX);
    return adopt(strdup(string), MALLOC, "strdup");
}

WRAPPER(char *, strndup, const char *string, size_t most)
{
    ENTER();
    need_string(string, most);
    return adopt(strndup(string, most), MALLOC, "strndup");
}

WRAPPER(void *, memmove, void *to, const void *from, size_t size)
{
    ENTER();
    need_access(from, size, false);
    need_access(to, size, true);
    unset_copy(to, from, size);
    return memmove(to, from, size);
}

WRAPPER(void *, memcpy, void *to, const void *from, size_t size)
__attribute__((alias("__check_wrap_memmove")));

WRAPPER(void *, memset, void *start, int byte, size_t size)
{
    ENTER();
    need_access(start, size, true);
    unset_clear(start, size);
    return memset(start, byte, size);
}

WRAPPER(int, memcmp, const char *a, const char *b, size_t size)
{
    ENTER();
    need_access(a, size, false);
    need_access(b, size, false);
    for (size_t i = 0; i < size && (!i || a[i - 1] == b[i - 1]); i++) {
        if ((uint8_t)a[i] == UNSET_BYTE)
            need_set(a + i, 1);
        if ((uint8_t)b[i] == UNSET_BYTE)
            need_set(b + i, 1);
    }
    return memcmp(a, b, size);
}

/* It moves the elements without their bits, so all count as set. A number is judged first. */
WRAPPER(void, qsort, void *base, size_t count, size_t size,
        int (*order)(const void *, const void *))
{
    ENTER();
    need_access(base, count * size, true);
    for (size_t i = 0; count > 1 && size <= sizeof(double) && i < count; i++)
        need_set((char *)base + i * size, size);
    unset_clear(base, count * size);
    qsort(base, count, size, order);
}
