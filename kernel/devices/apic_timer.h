/* The timer of the CPU's local interrupt controller, the APIC (Intel SDM 3A, 11.5.4). Only
 * --schedule uses it: in QEMU it counts single nanoseconds, where the 8254 counts 838 at a time. */
#pragma once

#include "kernel/devices/interrupts.h"

#define IRQ_APIC_TIMER 2 /* the classic controllers never raise this one */

/* False if the CPU has no APIC, or memory is short. No address space may exist yet. */
bool apic_timer_init(void);

/* Interrupts once, after COUNT nanoseconds. */
void apic_timer_start(uint32_t count);

/* Stops the timer. True if that was too late, and its interrupt is still to come. */
bool apic_timer_stop(void);
