/* The link to the `cutaway` command, when that is what started the machine. It carries typed
 * messages, so nothing that a program prints can pass for the kernel's word.
 * tools/cutaway/machine/link.py is the other end. */
#pragma once

#include "kernel/devices/frontend.h"

#define LINK_MAX_PAYLOAD (32 * KB)

enum message_type {
    /* To the host. */
    MESSAGE_STDOUT = 1,
    MESSAGE_STDERR = 2,
    MESSAGE_LOG = 3,           /* the kernel's lines */
    MESSAGE_CALL_LINE = 4,     /* a line for --syscalls */
    MESSAGE_ENDING = 5,        /* a line of JSON about a crash, or the first process's exit */
    MESSAGE_VERDICT = 6,       /* the last message: "status N", "error TEXT" or "panic TEXT" */
    MESSAGE_WANT_INPUT = 7,    /* a program is reading: send one MESSAGE_INPUT */
    MESSAGE_SET_TERMIOS = 8,   /* a struct termios for the host's terminal */
    MESSAGE_MISSING_CALL = 16, /* a line with the name of a system call that Cutaway lacks */
    MESSAGE_FAULT_LINE = 18,   /* a line for --faults */
    MESSAGE_MAP = 19,          /* this and the next four are kernel/recorder/records.c's */
    MESSAGE_TABLE = 20,
    MESSAGE_PAGE = 21,
    MESSAGE_REGISTERS = 22,
    MESSAGE_STOP = 23,
    MESSAGE_COLLECTED = 25,     /* a piece of a file that --collect asks for */
    MESSAGE_REFERENCE = 26,     /* kernel/explain/swap_log.c */
    MESSAGE_EVICTION_LINE = 27, /* another line for --faults */
    /* Both ways. */
    MESSAGE_GDB = 9,
    /* From the host. */
    MESSAGE_INPUT = 10,         /* empty at the end of the input */
    MESSAGE_OUTPUT_CLOSED = 11, /* one byte: nobody reads this descriptor any more */
    MESSAGE_SIGNAL = 12,        /* one byte: a signal for the foreground job */
    MESSAGE_TIMEOUT = 13,
    MESSAGE_EXAMINED = 14, /* the crashed process may go */
    MESSAGE_WINDOW = 15,   /* a struct winsize */
    MESSAGE_NOTHING = 17,  /* shows the host whether the kernel still reads */
    MESSAGE_POINTS = 24,   /* instructions at which the recorder is to stop */
};

/* Runs in an interrupt, for one message from the host. */
typedef void link_handler(enum message_type type, const char *payload, size_t size);

extern const struct frontend host_frontend;
extern bool link_is_up;
extern link_handler *link_debugger; /* takes MESSAGE_GDB, MESSAGE_EXAMINED and MESSAGE_POINTS */

/* False if the machine has no link. */
bool link_open(link_handler *debugger);

/* Starts passing messages to HANDLER, once there is a process for them to be about. */
void link_listen(link_handler *handler);

/* Starts a message of TYPE, to be printed into the sink that is returned. It may be of any length:
 * the host joins the pieces. */
struct sink *link_begin(enum message_type type);
void link_end(void);

/* Adds BYTES to the message that has been begun. They must fit in its first piece. */
void link_append(const void *bytes, size_t size);

void link_send(enum message_type type, const void *payload, size_t size);
