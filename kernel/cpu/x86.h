/* The few instructions that C cannot say. */
#pragma once

#include "lib/base.h"

#define EFLAGS_TRAP 0x00100u
#define EFLAGS_INTERRUPTS 0x00200u
#define EFLAGS_DIRECTION 0x00400u
#define EFLAGS_VIRTUAL_8086 0x20000
#define EFLAGS_USER_CHANGEABLE 0x40DD5u /* the arithmetic flags, trap, direction and alignment */

/* For the control and debug registers: READ_REGISTER(cr2). */
#define READ_REGISTER(name)                                     \
    ({                                                          \
        uint32_t value_;                                        \
        __asm__ volatile("mov %%" #name ", %0" : "=r"(value_)); \
        value_;                                                 \
    })
#define WRITE_REGISTER(name, value) __asm__ volatile("mov %0, %%" #name : : "r"((uint32_t)(value)))

#define DEFINE_PORT_ACCESS(bits)                                              \
    static inline uint##bits##_t port_read##bits(uint16_t port)               \
    {                                                                         \
        uint##bits##_t value;                                                 \
        __asm__ volatile("in %1, %0" : "=a"(value) : "Nd"(port) : "memory");  \
        return value;                                                         \
    }                                                                         \
    static inline void port_write##bits(uint16_t port, uint##bits##_t value)  \
    {                                                                         \
        __asm__ volatile("out %0, %1" : : "a"(value), "Nd"(port) : "memory"); \
    }

DEFINE_PORT_ACCESS(8)
DEFINE_PORT_ACCESS(16)
DEFINE_PORT_ACCESS(32)

/* The kernel runs with interrupts off, and so needs no locks. These two let them in. */
static inline void cpu_wait_for_interrupt(void)
{
    __asm__ volatile("sti; hlt; cli" : : : "memory");
}

static inline void cpu_take_pending_interrupts(void)
{
    __asm__ volatile("sti; nop; cli" : : : "memory");
}

/* The time-stamp counter: the CPU's cycles since it was switched on. */
static inline uint64_t cpu_cycles(void)
{
    return __builtin_ia32_rdtsc();
}

/* The feature bits of cpuid's leaf 1. */
static inline uint32_t cpu_features(void)
{
    uint32_t leaf = 1, features;
    __asm__("cpuid" : "+a"(leaf), "=d"(features) : : "ebx", "ecx");
    return features;
}

/* The operand of lgdt and lidt. */
struct __attribute__((packed)) table_pointer {
    uint16_t last_byte;
    const void *table;
};
