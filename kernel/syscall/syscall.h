/* A program makes a system call with `int 0x80`. The call's number is in eax, and its arguments are
 * in ebx, ecx, edx, esi, edi and ebp. The result comes back in eax; -4095 to -1 are negated errnos.
 */
#pragma once

#include "kernel/cpu/trap.h"

#define SYSCALL_NUMBERS 512

/* Runs the system call that FRAME asks for, and puts the result there. */
void syscall_handle(struct trap_frame *frame);
