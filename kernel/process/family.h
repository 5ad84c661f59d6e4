/* How processes and threads are numbered and related: parents, groups and sessions. */
#pragma once

#include "lib/list.h"

#define USER_ID 1000 /* of the one user, and of that user's group */
#define INIT_PID 1
#define THREAD_LIMIT 2048 /* in all processes together */

struct process;
struct thread;

#define for_each_thread_of(each, process) \
    LIST_FOR_EACH (each, &(process)->threads, struct thread, sibling)

/* The first puts a new THREAD into the lists, and gives it a tid and a slot. The second undoes
 * that. */
void thread_register(struct thread *thread);
void thread_unregister(struct thread *thread);

/* Gives THREAD the first 15 bytes of NAME. The first thread also gives its name to the process. */
void thread_rename(struct thread *thread, const char *name);

/* Says whether THREAD is the only one of its process. */
bool thread_is_alone(const struct thread *thread);

/* Takes THREAD out of its process. A process that is left with no thread is a zombie. */
void thread_leave_process(struct thread *thread);

/* Gives THREAD, which is now the only one of its process, the pid as its tid. */
void thread_become_first(struct thread *thread);

/* The same for a PROCESS, which has its first thread by now. */
void process_register(struct process *process);
void process_unregister(struct process *process);

extern unsigned process_count, thread_count;

/* Each gives NULL if there is no such process or thread. */
struct process *process_find(int pid);
struct thread *thread_find(int tid);
struct process *process_in_group(int group);

/* An orphan belongs to init, even where the kernel plays that part. */
int process_parent_pid(const struct process *process);

/* Records the new STATUS of PROCESS for wait, and sends its parent SIGCHLD with CODE and VALUE. A
 * zombie whose parent does not want it is left with no parent. */
void process_tell_parent(struct process *process, int status, int code, int value);
