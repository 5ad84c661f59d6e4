/* System calls: `int 0x80`, with the number in eax and the arguments in ebx, ecx, edx, esi, edi
 * and ebp. The result comes back in eax; -4095 to -1 are negated errnos. */
#pragma once

#include "kernel/cpu/trap.h"

#define SYSCALL_NUMBERS 512

struct syscall {
    /* By the C calling convention the caller pops, so a handler may take fewer arguments. */
    long (*handler)(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
    const char *signature; /* for --syscalls: see calls.h */
};

extern const struct syscall syscalls[SYSCALL_NUMBERS];

static inline bool syscall_failed(long result)
{
    return (unsigned long)result >= -4095ul;
}

void syscall_handle(struct trap_frame *frame);

/* Linux's name for call NUMBER, whether or not Cutaway has it. */
const char *syscall_name(uint32_t number);
const char *errno_name(int error);

/* Names the calls that programs have made and Cutaway lacks. */
void syscall_report_missing(void);

/* Makes the call in FRAME, and prints it with its result (trace.c). */
long syscall_trace(const struct trap_frame *frame, long (*call)(const struct trap_frame *frame));
