#include "kernel/devices/disk.h"

#include "kernel/devices/interrupts.h"
#include "kernel/devices/ports.h"
#include "mm/layout.h"

#define SECTOR_SIZE 512
#define SECTORS_PER_PAGE (PAGE_SIZE / SECTOR_SIZE)

enum port {
    PORT_DATA = 0x1F0,
    PORT_COUNT = 0x1F2,
    PORT_SECTOR = 0x1F3, /* this and the next two take the low 24 bits of a sector's number */
    PORT_DEVICE = 0x1F6,
    PORT_COMMAND = 0x1F7, /* reading it gives the status */
    PORT_CONTROL = 0x3F6,
};

enum command {
    READ_MULTIPLE = 0xC4,
    WRITE_MULTIPLE = 0xC5,
    SET_MULTIPLE = 0xC6, /* says how many sectors those two move at a time */
    IDENTIFY = 0xEC,
};

#define STATUS_ERROR 0x01
#define STATUS_WANTS_DATA 0x08
#define STATUS_FAULT 0x20
#define STATUS_BUSY 0x80
#define STATUS_NO_CONTROLLER 0xFF

#define FIRST_DISK_BY_NUMBER 0xE0 /* and not by cylinder, head and sector */
#define ALLOW_INTERRUPTS 0x00
#define SIZE_IN_IDENTITY 30 /* which 32-bit word of the answer to IDENTIFY counts the sectors */

static void send_command(enum command command, uint32_t sector)
{
    port_write8(PORT_DEVICE, FIRST_DISK_BY_NUMBER | sector >> 24);
    port_write8(PORT_COUNT, SECTORS_PER_PAGE);
    for (int i = 0; i < 3; i++)
        port_write8(PORT_SECTOR + i, sector >> 8 * i);
    port_write8(PORT_COMMAND, command);
}

/* Waits until the disk is not busy. True if it has no error, and wants data or not as EXPECTED.
 * Where an interrupt will come, the CPU halts, which leaves the host's CPU to the emulated disk. */
static bool wait_for(uint8_t expected, bool will_interrupt)
{
    for (int i = 0; i < 4; i++) /* the status needs 400 ns to become valid */
        port_read8(PORT_CONTROL);
    uint8_t status;
    while ((status = port_read8(PORT_COMMAND)) & STATUS_BUSY && status != STATUS_NO_CONTROLLER)
        if (will_interrupt)
            irq_wait_for(IRQ_DISK);
    return (status & (STATUS_ERROR | STATUS_FAULT | STATUS_WANTS_DATA)) == expected;
}

static void move_data(void *bytes, uint32_t size, bool is_write)
{
    uint32_t words = size / sizeof(uint32_t);
    if (is_write)
        __asm__ volatile("rep outsl" : "+S"(bytes), "+c"(words) : "d"(PORT_DATA) : "memory");
    else
        __asm__ volatile("rep insl" : "+D"(bytes), "+c"(words) : "d"(PORT_DATA) : "memory");
}

uint32_t disk_init(void)
{
    uint32_t identity[SECTOR_SIZE / sizeof(uint32_t)] = {0};
    port_write8(PORT_CONTROL, ALLOW_INTERRUPTS);
    send_command(IDENTIFY, 0);
    if (!wait_for(STATUS_WANTS_DATA, false))
        return 0;
    move_data(identity, sizeof identity, false);
    send_command(SET_MULTIPLE, 0);
    return wait_for(0, false) ? identity[SIZE_IN_IDENTITY] / SECTORS_PER_PAGE : 0;
}

bool disk_transfer(uint32_t number, void *bytes, bool is_write)
{
    send_command(is_write ? WRITE_MULTIPLE : READ_MULTIPLE, number * SECTORS_PER_PAGE);
    /* The disk interrupts before the data of a read, and after the data of a write. */
    if (!wait_for(STATUS_WANTS_DATA, !is_write))
        return false;
    move_data(bytes, PAGE_SIZE, is_write);
    return wait_for(0, is_write);
}
