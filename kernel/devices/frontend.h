/* The frontend is what stands between the machine and its user. It is the console, or else the link
 * to the `cutaway` command. The rest of the kernel does not know which. */
#pragma once

#include "lib/format.h"

struct arguments;
struct file;
struct file_operations;

enum line_kind {
    LINE_NOTICE,   /* the kernel has something to say */
    LINE_CALL,     /* a system call, for a user who asked to see them */
    LINE_FAULT,    /* likewise, a page fault */
    LINE_EVICTION, /* and with those, a page that leaves RAM */
};

/* Why the machine stops. The host reads these words. */
#define VERDICT_STATUS "status"
#define VERDICT_ERROR "error"
#define VERDICT_PANIC "panic"

struct frontend {
    /* Starts one of the kernel's own lines, to be printed into the sink that is returned. */
    struct sink *(*begin_line)(enum line_kind kind);
    void (*end_line)(void);

    /* Says which program to run first, and with what environment. The first argument names it. */
    void (*choose_program)(struct arguments *arguments);
    /* A new open file for that program's descriptor 0, 1 or 2; or NULL. */
    struct file *(*open_stream)(unsigned number);
    const struct file_operations *terminal; /* for /dev/tty and /dev/console */

    void (*start_input)(void);
    void (*tick)(void);

    /* Stops the machine, and does not return. */
    void (*stop)(const char *verdict, const char *detail);

    /* If true, the first program is an ordinary process 2, and the kernel does init's work. */
    bool plays_init;
};

extern const struct frontend *frontend;
