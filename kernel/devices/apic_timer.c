#include "kernel/devices/apic_timer.h"

#include "kernel/cpu/features.h"
#include "kernel/cpu/trap.h"
#include "mm/page_table.h"

#define APIC 0xFEE00000u /* its registers, mapped at their physical address */
#define FEATURE_APIC (1 << 9)
#define PTE_UNCACHED 0x10
#define VECTOR (VECTOR_FIRST_IRQ + IRQ_APIC_TIMER)

#define ENABLED 0x100
#define FROM_CLASSIC_CONTROLLER 0x700
#define AS_NMI 0x400
#define DIVIDE_BY_ONE 0xB

enum apic_register {
    END_OF_INTERRUPT = 0xB0,
    SPURIOUS = 0xF0,
    REQUESTED_32_TO_63 = 0x210,
    TIMER = 0x320,
    PIN_0 = 0x350,
    PIN_1 = 0x360,
    INITIAL_COUNT = 0x380,
    DIVISOR = 0x3E0,
};

static volatile uint32_t *apic(enum apic_register offset)
{
    return (volatile uint32_t *)(APIC + offset);
}

static void acknowledge(void)
{
    *apic(END_OF_INTERRUPT) = 0;
}

bool apic_timer_init(void)
{
    pte_t *entry = cpu_features() & FEATURE_APIC ? page_entry_create(kernel_directory, APIC) : NULL;
    if (!entry)
        return false;
    page_entry_set(entry, APIC, APIC | PTE_PRESENT | PTE_WRITABLE | PTE_UNCACHED);
    *apic(SPURIOUS) = ENABLED | (VECTOR_FIRST_IRQ + 15);
    *apic(PIN_0) = FROM_CLASSIC_CONTROLLER;
    *apic(PIN_1) = AS_NMI;
    *apic(DIVISOR) = DIVIDE_BY_ONE;
    *apic(TIMER) = VECTOR;
    irq_attach(IRQ_APIC_TIMER, acknowledge);
    return true;
}

void apic_timer_start(uint32_t count)
{
    *apic(INITIAL_COUNT) = count;
}

bool apic_timer_stop(void)
{
    *apic(INITIAL_COUNT) = 0;
    return *apic(REQUESTED_32_TO_63) & 1 << (VECTOR - 32);
}
