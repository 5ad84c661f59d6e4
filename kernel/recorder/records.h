/* What the recorder sends about the current process. tools/cutaway/model/recording/machine.py
 * reads it, and keeps a copy of the process's memory. */
#pragma once

#include "kernel/recorder/points.h"

/* Besides these, a record may be of any enum point_kind. */
enum {
    RECORD_FAULT = POINT_QUESTION + 1, /* a signal such as SIGSEGV, with memory */
    RECORD_SIGNAL,                     /* any other signal */
    RECORD_EXEC,
};

/* Records the registers. They are sent with the next stop. */
void record_registers(unsigned kind, int signal);

/* Sends the pages that have changed since the last stop, and then the registers. */
void record_stop(unsigned kind, int signal);

/* Sends the registers that have been recorded. */
void records_flush(void);

/* The regions or the page tables may have changed. */
void record_map_again(void);
