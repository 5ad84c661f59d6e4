/* The first ATA disk. The kernel moves its data through I/O ports, and waits for each page. */
#pragma once

#include "lib/base.h"

/* Finds the disk, and returns its size in pages. 0 if there is none. */
uint32_t disk_init(void);

/* Reads or writes the page with this NUMBER. False if the disk reports an error. */
bool disk_transfer(uint32_t number, void *bytes, bool is_write);
