/* The legacy PCI interface of Virtio 1.1 (sections 4.1.4.8 and 5.3), one buffer at a time. */
#include "kernel/devices/virtio_port.h"

#include <linux/pci_regs.h>
#include <linux/virtio_config.h>
#include <linux/virtio_console.h>
#include <linux/virtio_pci.h>
#include <linux/virtio_ring.h>

#include "kernel/cpu/x86.h"
#include "kernel/devices/interrupts.h"
#include "kernel/devices/log.h"
#include "kernel/devices/ports.h"
#include "mm/mmu.h"

#define SERIAL_DEVICE_ID 0x10031AF4
#define REGISTERS 0xE000 /* I/O ports of our choosing, so that any firmware will do */
#define ISA_BRIDGE_SLOT 1
#define PORT_NUMBER 1 /* port 0 is a console, whose output QEMU drops when the host is slow */

/* The memory is static, so that the link can report a bug in the frame allocator. */
struct queue {
    _Alignas(PAGE_SIZE) char memory[7 * PAGE_SIZE + KB]; /* for 1024 entries, as in QEMU 10 */
    struct vring ring;
    uint16_t number;
};

static struct queue control, incoming, outgoing;
static bool buffer_is_lent;

static void pci_select(unsigned slot, unsigned offset)
{
    port_write32(0xCF8, 1u << 31 | slot << 11 | offset);
}

static void pci_write(unsigned slot, unsigned offset, uint32_t value)
{
    pci_select(slot, offset);
    port_write32(0xCFC, value);
}

static bool connect_device(void)
{
    for (unsigned slot = 0; slot < 32; slot++) {
        pci_select(slot, PCI_VENDOR_ID);
        if (port_read32(0xCFC) != SERIAL_DEVICE_ID)
            continue;
        pci_write(slot, PCI_BASE_ADDRESS_0, REGISTERS);
        pci_write(slot, PCI_COMMAND, PCI_COMMAND_IO | PCI_COMMAND_MASTER);
        pci_write(ISA_BRIDGE_SLOT, 0x60, IRQ_PCI * 0x01010101u); /* all four PCI lines (PIIX3) */
        port_write8(0x4D1, 1 << (IRQ_PCI - 8));                  /* which are level-triggered */
        return true;
    }
    return false;
}

static void queue_init(struct queue *queue, uint16_t number)
{
    queue->number = number;
    port_write16(REGISTERS + VIRTIO_PCI_QUEUE_SEL, number);
    unsigned length = port_read16(REGISTERS + VIRTIO_PCI_QUEUE_NUM); /* the device chooses it */
    if (vring_size(length, PAGE_SIZE) > sizeof queue->memory)
        give_up("the link's device wants a queue of %u entries, which is too long", length);
    vring_init(&queue->ring, length, queue->memory, PAGE_SIZE);
    port_write32(REGISTERS + VIRTIO_PCI_QUEUE_PFN, kernel_to_physical(queue->memory) / PAGE_SIZE);
}

static void queue_submit(struct queue *queue, const void *buffer, size_t size, uint16_t flags)
{
    /* The ring's slots are all 0, and so all name this one descriptor. */
    queue->ring.desc[0] = (struct vring_desc){kernel_to_physical(buffer), size, flags, 0};
    __asm__ volatile("" : : : "memory");
    queue->ring.avail->idx++;
    port_write16(REGISTERS + VIRTIO_PCI_QUEUE_NOTIFY, queue->number);
}

static bool queue_is_done(const struct queue *queue)
{
    return *(volatile uint16_t *)&queue->ring.used->idx == queue->ring.avail->idx;
}

bool virtio_port_open(void)
{
    static const struct virtio_console_control open = {PORT_NUMBER, VIRTIO_CONSOLE_PORT_OPEN, 1};
    const uint8_t found = VIRTIO_CONFIG_S_ACKNOWLEDGE | VIRTIO_CONFIG_S_DRIVER;

    if (!connect_device())
        return false;
    port_write8(REGISTERS + VIRTIO_PCI_STATUS, found);
    port_write32(REGISTERS + VIRTIO_PCI_GUEST_FEATURES, 1 << VIRTIO_CONSOLE_F_MULTIPORT);
    queue_init(&control, 3);
    queue_init(&incoming, 2 + 2 * PORT_NUMBER);
    queue_init(&outgoing, 3 + 2 * PORT_NUMBER);
    port_write8(REGISTERS + VIRTIO_PCI_STATUS, found | VIRTIO_CONFIG_S_DRIVER_OK);
    queue_submit(&control, &open, sizeof open, 0);
    return true;
}

void virtio_port_send(const void *data, size_t size)
{
    queue_submit(&outgoing, data, size, 0);
    while (!queue_is_done(&outgoing))
        cpu_wait_for_interrupt();
}

void virtio_port_offer(void *buffer, size_t size)
{
    buffer_is_lent = true;
    queue_submit(&incoming, buffer, size, VRING_DESC_F_WRITE);
}

size_t virtio_port_collect(void)
{
    port_read8(REGISTERS + VIRTIO_PCI_ISR);
    if (!buffer_is_lent || !queue_is_done(&incoming))
        return 0;
    buffer_is_lent = false;
    return incoming.ring.used->ring[(uint16_t)(incoming.ring.used->idx - 1) % incoming.ring.num]
        .len;
}
