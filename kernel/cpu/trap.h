/* Traps: exceptions, interrupts and system calls. */
#pragma once

#include "lib/base.h"

enum vector {
    VECTOR_DIVIDE = 0,
    VECTOR_DEBUG = 1,
    VECTOR_NMI = 2,
    VECTOR_BREAKPOINT = 3,
    VECTOR_OVERFLOW = 4,
    VECTOR_INVALID_OPCODE = 6,
    VECTOR_SEGMENT_ABSENT = 11,
    VECTOR_STACK_SEGMENT = 12,
    VECTOR_PROTECTION = 13,
    VECTOR_PAGE_FAULT = 14,
    VECTOR_X87 = 16,
    VECTOR_SSE = 19,
    VECTOR_FIRST_IRQ = 32,
    VECTOR_SYSCALL = 0x80,
    VECTOR_NONE = 0x100, /* a system call that must not be restarted any more */
};

/* In a page fault's error code. */
#define PAGE_FAULT_WAS_PRESENT 1
#define PAGE_FAULT_WAS_WRITE 2

/* The interrupted code's registers, lowest address first. */
struct trap_frame {
    /* Pushed by trap_entry.asm. */
    uint32_t edi, esi, ebp, unused_esp, ebx, edx, ecx, eax;
    uint32_t gs, fs, es, ds;
    uint32_t vector;
    union {
        uint32_t error_code;
        uint32_t syscall_number;
    };
    /* Pushed by the CPU; the last two only on a trap from ring 3. */
    uint32_t eip, cs, eflags, esp, ss;
};

static inline bool trap_is_from_user(const struct trap_frame *frame)
{
    return (frame->cs & 3) == 3;
}

void trap_init(void);

/* The last step of every trap from a program: lets others run, and delivers signals. */
void trap_prepare_return(struct trap_frame *frame);

/* Pops the trap frame at esp, and so enters the program. */
void trap_return(void);

/* Repairs a frame that a program or debugger has had a say in, so that returning to it can
 * neither fault in the kernel nor gain privilege. */
void trap_frame_sanitise(struct trap_frame *frame);

/* Resolves an exception in a program, or sends it Linux's signal for it. */
void exception_handle(struct trap_frame *frame);
