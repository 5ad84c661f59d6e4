/* The kernel's command line: options, then "--" and the first program's arguments. */
#pragma once

#include "lib/base.h"

struct boot_options {
    const char *program; /* rdinit=PATH */
    char *arguments;     /* what follows "--", for next_word */
    bool hosted;         /* the `cutaway` command is at the other end of the link */
    bool syscalls;       /* print every system call */
    bool faults;         /* print every page fault */
    bool counted;        /* QEMU makes each instruction last one nanosecond */
    bool deadlocks;      /* end a process as soon as all of its threads wait for each other */
    const char *seed;    /* schedule=SEED, or NULL */
    bool swap;           /* swap to the first ATA disk */
    const char *policy;  /* replace=POLICY, or NULL */
    const char *frames;  /* frames=N, or NULL */
    bool failalloc;      /* offer /proc/self/fail-nth */
};

extern struct boot_options boot_options;

void boot_options_parse(char *command_line);

/* Cuts the next word out of *TEXT, or gives NULL. Double quotes keep spaces in a word. */
char *next_word(char **text);
