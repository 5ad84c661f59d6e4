/* The pair of 8259A interrupt controllers. */
#pragma once

#include "lib/base.h"

enum irq {
    IRQ_TIMER = 0,
    IRQ_KEYBOARD = 1,
    IRQ_COM1 = 4,
    IRQ_PCI = 11,
    IRQ_DISK = 14,
    IRQ_COUNT = 16
};

void irq_init(void);

/* Lets IRQ through to HANDLER, which may wake processes and send signals but must not sleep. */
void irq_attach(enum irq irq, void (*handler)(void));

void irq_handle(unsigned irq);

/* Halts the CPU until IRQ comes. Other interrupts are held back, so that their handlers change
 * nothing meanwhile. It may return early, and inside a handler it returns at once. */
void irq_wait_for(enum irq irq);

/* Turns interrupts on for one instruction, so that any that are waiting are handled now. */
static inline void interrupts_let_in(void)
{
    __asm__ volatile("sti; nop; cli" : : : "memory");
}
