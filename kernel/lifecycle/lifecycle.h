/* How processes begin and end. */
#pragma once

#include "kernel/process/process.h"

/* Makes the first process, which will run the program that the frontend names (first_process.c). */
struct process *first_process_create(void);

/* Makes a runnable copy of the current process, or gives NULL (fork.c). With SHARE_SPACE, as for
 * vfork, the child uses the parent's own address space. */
struct process *process_fork(bool share_space);

/* Ends the current process with STATUS, in the form that wait gives (exit.c). */
_Noreturn void process_exit(int status);

/* Frees a zombie that nobody will ask about any more (exit.c). */
void process_reap(struct process *zombie);
