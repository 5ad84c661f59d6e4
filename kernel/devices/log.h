/* The kernel's own lines, which go to the frontend. */
#pragma once

#include "kernel/devices/frontend.h"

void log_line(const char *format, ...) PRINTF_LIKE(1);

/* For a line that is printed in pieces. */
struct sink *log_begin(enum line_kind kind);
void log_end(void);

/* Says how many bytes of RAM the kernel uses, of those that it FOUND. */
void log_memory(uint64_t used, uint64_t found);

/* Says why the kernel cannot start its program, and stops the machine. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* Stops the machine with one of the verdicts of frontend.h. */
_Noreturn void stop_machine(const char *verdict, const char *detail);
