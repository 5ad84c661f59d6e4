/* What happens between a key and a program's read: echo, erasing, Ctrl-C and Ctrl-D. */
#pragma once

#include "lib/base.h"

#define LINE_EDITOR_CAPACITY 4096

void line_editor_receive(char byte);
bool line_editor_has_room(void);

/* Non-zero if a read would not wait: the characters in whole lines, or in raw mode all. */
size_t line_editor_readable(void);

/* Moves up to SIZE readable bytes, and at most one line, to BYTES. 0 means end of file. */
size_t line_editor_take(char *bytes, size_t size);

void line_editor_discard(void);
