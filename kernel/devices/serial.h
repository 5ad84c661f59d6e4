/* COM1, a 16550 serial port. */
#pragma once

#include "lib/base.h"

void serial_init(void);
void serial_put(char byte);

/* The next byte received, or -1. */
int serial_get(void);
