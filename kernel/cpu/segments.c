#include "kernel/cpu/segments.h"

#include "kernel/cpu/x86.h"

uint64_t gdt[DOUBLE_FAULT_TASK / 8 + 1];

/* The port map lies past the end, so there is none, and programs may use no I/O port. */
struct task_state task_state = {.ss0 = KERNEL_DATA, .port_map_offset = sizeof task_state};

uint64_t segment_descriptor(uint32_t base, uint32_t limit, uint32_t flags)
{
    uint32_t low = base << 16 | (limit & 0xFFFF);
    uint32_t high = (base & 0xFF000000) | (limit & 0xF0000) | (base >> 16 & 0xFF);
    return (uint64_t)(high | (flags | SEGMENT_PRESENT) << 8) << 32 | low;
}

void segments_init(void)
{
    uint32_t data =
        SEGMENT_CODE_OR_DATA | SEGMENT_WRITABLE | SEGMENT_32_BIT | SEGMENT_LIMIT_IN_PAGES;
    uint32_t code = data | SEGMENT_EXECUTABLE;
    gdt[KERNEL_CODE / 8] = segment_descriptor(0, 0xFFFFF, code);
    gdt[KERNEL_DATA / 8] = segment_descriptor(0, 0xFFFFF, data);
    gdt[USER_CODE / 8] = segment_descriptor(0, 0xFFFFF, code | SEGMENT_RING_3);
    gdt[USER_DATA / 8] = segment_descriptor(0, 0xFFFFF, data | SEGMENT_RING_3);
    gdt[TASK_STATE / 8] =
        segment_descriptor((uint32_t)&task_state, sizeof task_state - 1, SEGMENT_TASK_STATE);

    /* Load the table, then cs by a far jump, then the other segments, and last the task state. */
    struct table_pointer pointer = {sizeof gdt - 1, gdt};
    __asm__ volatile("lgdt %0; ljmp %1, $1f; 1:"
                     "mov %2, %%ds; mov %2, %%es; mov %2, %%ss; mov %2, %%fs; mov %2, %%gs;"
                     "ltr %w3"
                     :
                     : "m"(pointer), "i"(KERNEL_CODE), "r"(KERNEL_DATA), "r"(TASK_STATE)
                     : "memory");
}
