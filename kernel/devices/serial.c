#include "kernel/devices/serial.h"

#include "kernel/devices/ports.h"

enum {
    DATA = 0x3F8,
    INTERRUPT_ENABLE,
    FIFO_CONTROL,
    LINE_CONTROL,
    MODEM_CONTROL,
    LINE_STATUS
};

#define BYTE_RECEIVED 0x01
#define READY_TO_SEND 0x20
#define NO_SUCH_PORT 0xFF

void serial_init(void)
{
    /* FIFO_CONTROL is left alone: changing it would drop what has been typed already. */
    port_write8(LINE_CONTROL, 0x80); /* the first two registers now hold the speed's divisor */
    port_write8(DATA, 1);            /* 115,200 baud */
    port_write8(INTERRUPT_ENABLE, 0);
    port_write8(LINE_CONTROL, 0x03);  /* 8 bits, no parity, one stop bit */
    port_write8(MODEM_CONTROL, 0x0B); /* ready, with the interrupt line connected */
    port_write8(INTERRUPT_ENABLE, BYTE_RECEIVED);
}

void serial_put(char byte)
{
    while (!(port_read8(LINE_STATUS) & READY_TO_SEND))
        continue;
    port_write8(DATA, byte);
}

int serial_get(void)
{
    uint8_t status = port_read8(LINE_STATUS);
    return status != NO_SUCH_PORT && status & BYTE_RECEIVED ? port_read8(DATA) : -1;
}
