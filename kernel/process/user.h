/* Copies to and from the current program. Each gives 0, or -EFAULT for a bad pointer. */
#pragma once

#include <linux/errno.h>

#include "mm/layout.h"

/* Copy SIZE bytes out of the program's memory, or into it. */
int copy_from_user(void *to, vaddr_t from, size_t size);
int copy_to_user(vaddr_t to, const void *from, size_t size);

/* Stores one 32-bit VALUE in the program's memory. */
int put_user_word(vaddr_t to, uint32_t value);

/* Copies a string with its final zero, and returns its length; or -EFAULT; or -ENAMETOOLONG,
 * when TO is full. */
int copy_text_from_user(char *to, vaddr_t from, size_t capacity);
