/* The kernel's own lines. Each starts with "cutaway: ", on the console or over the host link. */
#pragma once

#include "lib/format.h"

void log_line(const char *format, ...) PRINTF_LIKE(1);

/* For a line that is printed in pieces. */
struct sink *log_begin(void);
void log_end(void);

/* Says why the kernel cannot start its program, and powers off. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* Says how the first program ended, from its wait status, and powers off. */
_Noreturn void log_verdict(int status);
