/* The C library is not instrumented, so what it will read and write is checked at each call. */
#pragma once

#include "lib/check/check.h"

/* What NAME does with each of its arguments, as a letter:
 *   s  reads a string          n  reads a string as far as it can be a number
 *   F  uses a FILE             f  reads a printf format, and the arguments that follow it
 *   o  uses an object that must have been initialised, such as a mutex
 *   .  nothing to check        ?  may write there
 * A function with neither a contract nor a wrapper may write through any argument. */
#define CONTRACT(name, letters) EXPORTED const char __check_contract_##name[] = letters

/* strings.c. The first two give a length, up to MOST. */
size_t need_string(const char *string, size_t most);
size_t room_at(const char *start, size_t most);
void need_room(char *start, size_t size);
void forget_rooms(void);

/* formats.c */
void need_printf_arguments(const char *format, const uint32_t *arguments);

/* files.c */
void need_open(const void *file);
