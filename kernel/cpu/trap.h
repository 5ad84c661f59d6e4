/* A trap is any way into the kernel: an exception, an interrupt or a system call. */
#pragma once

#include "lib/base.h"

/* The number by which the CPU tells traps apart (Intel SDM 3A, table 6-1). */
enum vector {
    VECTOR_DIVIDE = 0,
    VECTOR_DEBUG = 1,
    VECTOR_NMI = 2,
    VECTOR_BREAKPOINT = 3,
    VECTOR_OVERFLOW = 4,
    VECTOR_INVALID_OPCODE = 6,
    VECTOR_DOUBLE_FAULT = 8,
    VECTOR_SEGMENT_ABSENT = 11,
    VECTOR_STACK_SEGMENT = 12,
    VECTOR_PROTECTION = 13,
    VECTOR_PAGE_FAULT = 14,
    VECTOR_X87 = 16,
    VECTOR_SSE = 19,
    VECTOR_FIRST_IRQ = 32,
    VECTOR_SYSCALL = 0x80,
    VECTOR_NONE = 0x100, /* not the CPU's: marks a system call that must not be restarted */
};

/* In a page fault's error code. */
#define PAGE_FAULT_WAS_PRESENT 1
#define PAGE_FAULT_WAS_WRITE 2

/* The registers of the code that trapped, as they lie on the kernel stack, lowest address first. */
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

/* Tells the CPU where each trap enters the kernel (idt.c). */
void idt_init(void);

/* Pops the trap frame at esp, and so enters the program (trap_entry.asm). */
void trap_return(void);

/* kernel/trap/trap.c defines these two. The first handles every trap. The second is its last step
 * before a program runs: it lets other threads have their turn, and delivers signals. */
void trap(struct trap_frame *frame);
void trap_finish(struct trap_frame *frame);
