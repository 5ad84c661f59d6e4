/* The interrupt descriptor table (IDT) has a gate for each vector (Intel SDM 3A, 6.10 and 6.11). */
#include "kernel/cpu/segments.h"
#include "kernel/cpu/trap.h"
#include "kernel/cpu/x86.h"

/* The first two turn interrupts off on the way in. */
#define GATE_FOR_CPU 0x8E00
#define GATE_FOR_PROGRAMS 0xEE00 /* `int n` on any other gate is a protection fault */
#define GATE_TO_TASK 0x8500      /* switches to another stack (double_fault.c) */

extern const uint32_t trap_stubs[48]; /* trap_entry.asm: 32 exceptions and 16 interrupts */
void trap_syscall(void);

static struct gate {
    uint16_t entry_low, selector, flags, entry_high;
} idt[256];

/* Makes a trap with this VECTOR jump to ENTRY, in ring 0. */
static void set_gate(unsigned vector, uint32_t entry, uint16_t flags)
{
    idt[vector] = (struct gate){entry & 0xFFFF, KERNEL_CODE, flags, entry >> 16};
}

void idt_init(void)
{
    for (unsigned vector = 0; vector < COUNT_OF(trap_stubs); vector++) {
        bool has_instruction = vector == VECTOR_BREAKPOINT || vector == VECTOR_OVERFLOW;
        set_gate(vector, trap_stubs[vector], has_instruction ? GATE_FOR_PROGRAMS : GATE_FOR_CPU);
    }
    set_gate(VECTOR_SYSCALL, (uint32_t)trap_syscall, GATE_FOR_PROGRAMS);
    idt[VECTOR_DOUBLE_FAULT] = (struct gate){0, double_fault_task_create(), GATE_TO_TASK, 0};

    struct table_pointer pointer = {sizeof idt - 1, idt};
    __asm__ volatile("lidt %0" : : "m"(pointer) : "memory");
}
