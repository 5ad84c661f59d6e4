/* The machine's one terminal, as programs control it: its settings, and which job it serves.
 * Its bytes come and go through the console, or through the host's own terminal. */
#pragma once

#include <linux/termios.h>

#include "kernel/devices/clock.h"
#include "kernel/files/file.h"

struct terminal {
    struct termios settings;
    speed_t input_speed, output_speed; /* if the settings have no code for them */
    struct winsize size;
    int session;    /* whose controlling terminal it is */
    int foreground; /* the process group that may read, and that Ctrl-C reaches */
};

extern struct terminal terminal;

static inline bool terminal_has(tcflag_t local_mode)
{
    return terminal.settings.c_lflag & local_mode;
}

/* Says whether the terminal belongs to the current process's session. */
bool terminal_is_controlling(void);

/* Says whether REQUEST is one that changes the settings. */
bool terminal_is_set_by(uint32_t request);

/* Handles the requests that all terminals share, or gives -ENOTTY. */
long terminal_ioctl(uint32_t request, vaddr_t argument);

/* 0 if the current process may read; a background job is stopped by SIGTTIN instead. */
int terminal_check_reader(void);

/* When a read that finds nothing gives up: only VMIN = 0 makes it do so. */
nanoseconds_t terminal_read_deadline(void);
