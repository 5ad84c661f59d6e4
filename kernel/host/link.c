#include "kernel/host/link.h"

#include "kernel/devices/interrupts.h"
#include "kernel/devices/virtio_port.h"
#include "kernel/host/time_limit.h"
#include "lib/string.h"

struct message {
    uint16_t type, size;
    char payload[LINK_MAX_PAYLOAD];
};

#define HEADER_SIZE offsetof(struct message, payload)

bool link_is_up;
link_handler *link_debugger;

static link_handler *obey;
static struct message outbox, inbox;
static size_t inbox_filled;

void link_end(void)
{
    time_limit_pause();
    virtio_port_send(&outbox, HEADER_SIZE + outbox.size);
    time_limit_resume();
    outbox.size = 0;
}

static void put_in_outbox(struct sink *sink, char byte)
{
    (void)sink;
    if (outbox.size == sizeof outbox.payload)
        link_end();
    outbox.payload[outbox.size++] = byte;
}

struct sink *link_begin(enum message_type type)
{
    static struct sink sink = {put_in_outbox};
    outbox.type = type;
    outbox.size = 0;
    return &sink;
}

void link_append(const void *bytes, size_t size)
{
    ASSERT(outbox.size + size <= sizeof outbox.payload);
    memcpy(outbox.payload + outbox.size, bytes, size);
    outbox.size += size;
}

void link_send(enum message_type type, const void *payload, size_t size)
{
    link_begin(type);
    link_append(payload, size);
    link_end();
}

static void on_interrupt(void)
{
    size_t arrived = virtio_port_collect();
    if (!arrived)
        return;
    inbox_filled += arrived;
    while (inbox_filled >= HEADER_SIZE && inbox_filled >= HEADER_SIZE + inbox.size) {
        size_t whole = HEADER_SIZE + inbox.size;
        obey(inbox.type, inbox.payload, inbox.size);
        memmove(&inbox, (char *)&inbox + whole, inbox_filled -= whole);
    }
    virtio_port_offer((char *)&inbox + inbox_filled, sizeof inbox - inbox_filled);
}

bool link_open(link_handler *debugger)
{
    link_debugger = debugger;
    link_is_up = virtio_port_open();
    if (link_is_up)
        irq_attach(IRQ_PCI, on_interrupt);
    return link_is_up;
}

void link_listen(link_handler *handler)
{
    obey = handler;
    virtio_port_offer(&inbox, sizeof inbox);
}
