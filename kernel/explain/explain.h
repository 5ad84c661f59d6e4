/* Explaining watches the core from outside: these two calls are its only ways in. */
#pragma once

#include "kernel/process/signal.h"

/* Says why the signal in INFO is about to end the current process, if that is worth saying. */
void explain_death(const struct signal_info *info);

/* Tells the host what the first process looks like as it exits. */
void explain_exit(void);
