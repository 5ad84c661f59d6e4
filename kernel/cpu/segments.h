/* Segments (Intel SDM 3A, 3.4). Each spans the whole 4 GB, so paging alone protects memory. They
 * are still needed to tell the kernel's ring 0 from a program's ring 3. */
#pragma once

#include "lib/base.h"

/* A selector is an offset into the global descriptor table (GDT), plus the ring. These four are
 * the same as Linux's. */
#define KERNEL_CODE 0x60
#define KERNEL_DATA 0x68
#define USER_CODE 0x73
#define USER_DATA 0x7B
#define TASK_STATE 0x80
#define DOUBLE_FAULT_TASK 0x88

/* Bits 40 to 55 of a descriptor. */
#define SEGMENT_WRITABLE 0x0002
#define SEGMENT_EXECUTABLE 0x0008
#define SEGMENT_TASK_STATE 0x0009
#define SEGMENT_CODE_OR_DATA 0x0010
#define SEGMENT_RING_3 0x0060
#define SEGMENT_PRESENT 0x0080
#define SEGMENT_32_BIT 0x4000
#define SEGMENT_LIMIT_IN_PAGES 0x8000

/* A task state segment (SDM 3A, 8.2.1). On a trap from ring 3, the CPU switches to the stack that
 * ss0 and esp0 name. The other registers matter only after a double fault. */
struct task_state {
    uint32_t link, esp0, ss0, other_rings[4], cr3, eip, eflags;
    uint32_t eax, ecx, edx, ebx, esp, ebp, esi, edi, es, cs, ss, ds, fs, gs, local_table;
    uint16_t trap, port_map_offset;
};

extern uint64_t gdt[DOUBLE_FAULT_TASK / 8 + 1];
extern struct task_state task_state;

/* Fills in the GDT, and loads the kernel's segments. */
void segments_init(void);

/* Packs a segment's first address, its LIMIT and its FLAGS into a descriptor. */
uint64_t segment_descriptor(uint32_t base, uint32_t limit, uint32_t flags);

/* Prepares the task that reports a double fault, and returns its selector (double_fault.c). */
uint16_t double_fault_task_create(void);
