#include "kernel/devices/power.h"

#include "kernel/devices/ports.h"
#include "kernel/devices/vga.h"

void power_off(void)
{
    vga_flush();
    /* ACPI's sleep register, where QEMU, Bochs and VirtualBox keep it. Other machines halt. */
    port_write16(0x604, 0x2000);
    port_write16(0xB004, 0x2000);
    port_write16(0x4004, 0x3400);
    halt();
}

void halt(void)
{
    for (;;)
        __asm__ volatile("cli; hlt");
}
