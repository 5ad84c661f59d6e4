/* Copies a string out of the current program, without knowing its length first. */
#include "kernel/process/user.h"
#include "lib/string.h"

int copy_text_from_user(char *to, vaddr_t from, size_t capacity)
{
    /* In pieces that stop at page boundaries: the page after the string may not be mapped. */
    const size_t piece = 128;
    for (size_t done = 0; done < capacity;) {
        size_t count = MIN(capacity - done, piece - (from + done) % piece);
        if (copy_from_user(to + done, from + done, count))
            return -EFAULT;
        size_t length = strnlen(to + done, count);
        if (length < count)
            return done + length;
        done += count;
    }
    return -ENAMETOOLONG;
}
