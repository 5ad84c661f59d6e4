/* What the recorder sends to the host. tools/cutaway/model/recording/machine.py
 * reads it, and keeps a copy of each process's memory. */
#pragma once

#include "kernel/process/process.h"
#include "kernel/recorder/points.h"

#define MOST_RECORDED 4

/* The first process, and some that come from it by fork. A free place is NULL. */
extern struct process *recorded[MOST_RECORDED];

/* Besides these, a record may be of any enum point_kind. */
enum {
    RECORD_FAULT = POINT_QUESTION + 1, /* a signal such as SIGSEGV, with memory */
    RECORD_SIGNAL,                     /* any other signal */
    RECORD_PAUSE,                      /* another thread's turn has come */
    RECORD_FORK, /* the detail is the child's pid, or 0 if it is not recorded */
    RECORD_THREAD_END,
    RECORD_END,
    RECORD_EXEC,
};

/* Records THREAD's registers. They are sent with the next stop. DETAIL is usually a signal. */
void record_registers(const struct thread *thread, unsigned kind, int detail);

/* Sends the current process's pages that have changed since its last stop, then the registers. */
void record_stop(unsigned kind, int signal);

/* Sends the registers that have been recorded. */
void records_flush(void);

/* The regions or the page tables may have changed. */
void record_map_again(void);
