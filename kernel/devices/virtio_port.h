/* A virtio serial port: a byte stream to the host, thousands of times as fast as COM1. */
#pragma once

#include "lib/base.h"

/* Finds and opens the port; false if the machine has none. It interrupts on IRQ_PCI. */
bool virtio_port_open(void);

/* Returns when the host has taken all of DATA, which lies in the kernel's own image. */
void virtio_port_send(const void *data, size_t size);

/* Lends BUFFER, in the kernel's own image, for the next bytes to arrive in. */
void virtio_port_offer(void *buffer, size_t size);

/* Acknowledges the interrupt. If the buffer has come back, returns how many bytes it holds. */
size_t virtio_port_collect(void);
