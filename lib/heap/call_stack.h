/* Remembers who called, so that a report can name the line that allocated or freed a block. */
#pragma once

#include <stdint.h>

/* Enough to reach the program's own code from inside printf or a C++ container. */
#define CALL_STACK_DEPTH 16

/* Return addresses, innermost first. Those not needed are 0. */
struct call_stack {
    uintptr_t address[CALL_STACK_DEPTH];
};

void call_stack_capture(struct call_stack *stack);
