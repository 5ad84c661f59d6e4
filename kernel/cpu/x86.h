/* The few instructions that C cannot say. mm/mmu.h explains `__asm__`. */
#pragma once

#include "lib/base.h"

#define EFLAGS_ALWAYS_SET 0x00002u
#define EFLAGS_TRAP 0x00100u
#define EFLAGS_INTERRUPTS 0x00200u
#define EFLAGS_DIRECTION 0x00400u
#define EFLAGS_USER_CHANGEABLE 0x40DD5u /* the arithmetic flags, trap, direction and alignment */

/* For the control and debug registers, as in READ_REGISTER(cr2). The form ({ ... }) is a GNU
 * extension: a block whose value is that of its last statement. */
#define READ_REGISTER(name)                                     \
    ({                                                          \
        uint32_t value_;                                        \
        __asm__ volatile("mov %%" #name ", %0" : "=r"(value_)); \
        value_;                                                 \
    })
#define WRITE_REGISTER(name, value) __asm__ volatile("mov %0, %%" #name : : "r"((uint32_t)(value)))

/* The kernel runs with interrupts off, and so needs no locks. This lets one in, and waits for it.
 */
static inline void cpu_wait_for_interrupt(void)
{
    __asm__ volatile("sti; hlt; cli" : : : "memory");
}

/* The operand of lgdt and lidt. The attribute forbids padding between the fields. */
struct __attribute__((packed)) table_pointer {
    uint16_t last_byte;
    const void *table;
};
