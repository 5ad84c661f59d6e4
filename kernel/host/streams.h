/* The standard streams of the `cutaway` command, lent to the program. To the program each is a
 * pipe, or a terminal if the host's is; the host's terminal then does the line editing. */
#pragma once

#include "kernel/files/file.h"

/* Bit N of TERMINALS says that the host's descriptor N is a terminal. Bit 3 says that its input
 * is single keys, as from a browser. The kernel then edits lines, and echoes on the serial port. */
void streams_init(unsigned terminals);

/* A new open file for the host's descriptor NUMBER, or NULL. */
struct file *streams_open(unsigned number);

bool streams_own(const struct file *file);

/* For /dev/tty: whichever of the streams are terminals. */
extern const struct file_operations host_terminal_operations;

void streams_receive_input(const char *bytes, size_t size);
void streams_close_output(unsigned number);
