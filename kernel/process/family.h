/* How processes are numbered and related: parents, groups and sessions. */
#pragma once

#include "lib/base.h"

#define USER_ID 1000 /* of the one user, and of that user's group */
#define INIT_PID 1

struct process;

/* Gives a new PROCESS its pid and its slot; and frees them for another process. */
void process_take_numbers(struct process *process);
void process_return_numbers(const struct process *process);

unsigned process_count(void);

/* Each gives NULL if there is no such process. */
struct process *process_find(int pid);
struct process *process_in_group(int group);

/* An orphan belongs to init, even where the kernel plays that part. */
int process_parent_pid(const struct process *process);

/* Records the new STATUS of PROCESS for wait, and sends its parent SIGCHLD with CODE and VALUE. A
 * zombie whose parent does not want it is left with no parent. */
void process_tell_parent(struct process *process, int status, int code, int value);
