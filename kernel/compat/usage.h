/* Resources: how much a process may use, and has used. */
#pragma once

#include "kernel/process/process.h"

/* Writes a struct rusage; 0 or -EFAULT. */
int usage_to_user(vaddr_t result, struct usage usage);
