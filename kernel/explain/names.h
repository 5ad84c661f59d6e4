/* Names for numbers, for reports and logs. */
#pragma once

#include "lib/base.h"

/* The name of call NUMBER, whether or not Cutaway has it. */
const char *syscall_name(uint32_t number);
const char *errno_name(int error);
const char *region_kind_name(int kind);
