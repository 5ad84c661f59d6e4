/* How processes begin and end. */
#pragma once

#include "kernel/process/process.h"

/* Makes the first process, which will run the program that the frontend names (first_process.c). */
struct process *first_process_create(void);

/* Makes a runnable copy of the current process, or gives NULL (fork.c). With SHARE_SPACE, as for
 * vfork, the child uses the parent's own address space. */
struct process *process_fork(bool share_space);

/* Makes the new thread CHILD go on from where the current one is, as if it too had made this
 * system call (fork.c). */
void thread_inherit(struct thread *child);

/* Ends the current thread, which is not the last of its process (thread_exit.c). */
_Noreturn void thread_exit(void);

/* Ends the other threads, and leaves the current one ready to give up its program (thread_exit.c).
 */
void thread_remain_alone(void);

/* Ends the current process with STATUS, in the form that wait gives (exit.c). */
_Noreturn void process_exit(int status);

/* Frees a zombie that nobody will ask about any more (exit.c). */
void process_reap(struct process *zombie);
