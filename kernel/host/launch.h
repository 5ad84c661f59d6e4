/* How the `cutaway` command says what to run: the archive holds a file /.launch, which is this
 * structure followed by the arguments and the environment. The first argument names the program.
 * The archive may also hold /.collect (collect.h), and /.time-limit with a nanoseconds_t. */
#pragma once

#include <linux/termios.h>

#include "kernel/process/arguments.h"

enum wish {
    WAIT_FOR_GDB = 1 << 0,    /* before the first instruction */
    EXAMINE_CRASHES = 1 << 1, /* keep each crashed process until the host has looked at it */
    EXAMINE_EXIT = 1 << 2,    /* and the first process, when it exits */
    MAP_AT_EXIT = 1 << 3,     /* send its regions then */
    RECORD = 1 << 4,          /* for `cutaway trace` */
};

struct launch {
    uint32_t argument_count, environment_count;
    uint32_t terminals; /* bit N: the host's descriptor N is a terminal */
    uint32_t wishes;
    struct winsize window;
    struct termios settings;
};

extern struct launch launch; /* all zeros without a host */

/* Reads and removes these files, and moves the current process to /home. */
void launch_read(struct arguments *arguments);
