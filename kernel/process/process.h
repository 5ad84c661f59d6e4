/* A process is what a running program owns: an address space, open files and signal actions. Its
 * threads (thread.h) do the running. */
#pragma once

#include "kernel/process/family.h"
#include "kernel/process/resources.h"
#include "kernel/process/sleep.h"

#define PROCESS_LIMIT 1024

/* Where exec put things on the stack. */
struct start_layout {
    vaddr_t stack_pointer, auxiliary_vector;
    vaddr_t arguments_start, environment_start, environment_end; /* of their strings */
};

struct process {
    struct list link; /* among all_processes */
    int pid, group, session;
    unsigned slot;          /* below PROCESS_LIMIT, and no other process has the same one now */
    struct process *parent; /* NULL if the kernel is to free it when it ends */
    struct list threads;    /* the oldest comes first */
    struct thread *thread;  /* that one; NULL for a zombie, which has ended and awaits wait */
    char name[16];          /* that of its first thread */

    struct address_space *space;
    bool borrows_space; /* a child of vfork does, until it calls exec or exits */
    struct start_layout start;

    struct descriptor_table *descriptors;
    struct inode *working_directory, *executable, *proc_directory;
    uint32_t umask;

    struct process_signals signals;
    int status;          /* how it ended or stopped, in the form that wait gives */
    bool status_is_news; /* its parent has not collected that yet */
    enum kill_reason kill_reason;

    struct rlimit64 limits[RLIM_NLIMITS];
    struct usage usage, children_usage;
    struct interval_timer timers[3]; /* ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF */
};

extern struct list all_processes;
extern struct process *current_process; /* that of current_thread; NULL if that has none */
extern struct process *first_process;   /* when it ends, the machine stops */

#define for_each_process(each) LIST_FOR_EACH (each, &all_processes, struct process, link)

/* A process with a pid and one thread, but nothing else yet; or NULL. */
struct process *process_create(void);

/* Frees PROCESS, and its thread if it still has one. It must own nothing else by now. */
void process_free(struct process *process);

/* Makes the current process give up its address space, and use NEXT, which may be NULL. */
void process_change_space(struct address_space *next);
