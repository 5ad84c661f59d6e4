/* Sends files to the host when the program has ended, for --collect and `cutaway grade`.
 * tools/cutaway/machine/collection.py is the other end. */
#pragma once

#include "kernel/files/inode.h"

/* REQUEST holds the most bytes to send, as a 32-bit number, and then absolute paths. Each of them
 * ends with a zero. */
void collect_read_request(struct inode *request);

/* Sends each requested file, or directory with all that is in it. It follows no link. */
void collect_send(void);
