#include "kernel/devices/interrupts.h"

#include "kernel/cpu/trap.h"
#include "kernel/cpu/x86.h"
#include "kernel/devices/ports.h"

#define PRIMARY 0x20
#define SECONDARY 0xA0
#define CASCADE_IRQ 2
#define END_OF_INTERRUPT 0x20

static void (*handlers[IRQ_COUNT])(void);
static uint16_t enabled = 1 << CASCADE_IRQ;
static unsigned running_handlers;

static void write_masks(void)
{
    port_write8(PRIMARY + 1, ~enabled);
    port_write8(SECONDARY + 1, ~enabled >> 8);
}

static void init_controller(uint16_t port, uint8_t first_vector, uint8_t wiring)
{
    port_write8(port, 0x11); /* start over; three more bytes follow */
    port_write8(port + 1, first_vector);
    port_write8(port + 1, wiring);
    port_write8(port + 1, 0x01); /* the CPU is an 8086 or later */
}

void irq_init(void)
{
    /* The BIOS leaves interrupts on vectors that are also the CPU's exceptions. */
    init_controller(PRIMARY, VECTOR_FIRST_IRQ, 1 << CASCADE_IRQ);
    init_controller(SECONDARY, VECTOR_FIRST_IRQ + 8, CASCADE_IRQ);
    write_masks();
}

void irq_attach(enum irq irq, void (*handler)(void))
{
    handlers[irq] = handler;
    enabled |= 1 << irq;
    write_masks();
}

void irq_handle(unsigned irq)
{
    running_handlers++;
    if (handlers[irq])
        handlers[irq]();
    running_handlers--;
    /* This must come after the handler. In the other order, programs hang in the browser. */
    if (irq >= 8)
        port_write8(SECONDARY, END_OF_INTERRUPT);
    port_write8(PRIMARY, END_OF_INTERRUPT);
}

void irq_wait_for(enum irq irq)
{
    if (running_handlers) /* until they end, the controller may hold IRQ back */
        return;
    uint16_t before = enabled;
    enabled = 1 << irq | 1 << CASCADE_IRQ;
    write_masks();
    cpu_wait_for_interrupt();
    enabled = before;
    write_masks();
}
