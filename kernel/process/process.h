/* A process: a program's address space, open files and signals, and a kernel stack to trap to. */
#pragma once

#include <linux/errno.h>
#include <linux/resource.h>

#include "kernel/cpu/fpu.h"
#include "kernel/cpu/segments.h"
#include "kernel/devices/clock.h"
#include "kernel/explain/history.h"
#include "kernel/files/descriptors.h"
#include "kernel/process/signal.h"
#include "lib/list.h"
#include "mm/address_space.h"

#define PROCESS_LIMIT 1024
#define KERNEL_STACK_PAGES 5
#define USER_ID 1000 /* of the one user, and of that user's group */
#define INIT_PID 1

enum process_state {
    RUNNABLE,
    SLEEPING,
    STOPPED,
    ZOMBIE
};

/* Why the kernel itself has sent SIGKILL. */
enum doom {
    DOOM_NONE,
    DOOM_TIMEOUT,
    DOOM_OUT_OF_MEMORY
};

struct interval_timer {
    nanoseconds_t expiry, interval; /* expiry 0: not running */
};

/* What a process, or all the children that it has waited for, has used. */
struct usage {
    nanoseconds_t cpu_time;
    uint32_t page_faults, most_resident;
};

/* Where exec put things on the stack. */
struct start_layout {
    vaddr_t stack_pointer, auxiliary_vector;
    vaddr_t arguments_start, environment_start, environment_end; /* of their strings */
};

struct process {
    /* A child of fork starts with a copy of this part. */
    struct fpu_state fpu; /* while another process runs */
    struct tls_segments tls;
    struct rlimit64 limits[RLIM_NLIMITS];
    int group, session;
    uint32_t umask;
    char name[16];
    struct start_layout start;
    struct inode *working_directory, *executable;

    /* And with zeros in this one. */
    struct list link;
    int pid;
    enum process_state state;
    struct process *parent; /* NULL: the kernel disposes of it when it ends */
    int status;             /* in wait's form */
    bool status_is_news;
    struct address_space *space;
    bool borrows_space; /* a child of vfork, until it calls exec or exits */
    void *kernel_stack;
    uint32_t saved_esp;       /* while another process runs */
    struct trap_frame *frame; /* the program's registers, at the top of the kernel stack */
    const void *channel;      /* what it sleeps on */
    nanoseconds_t wake_at;
    nanoseconds_t interrupted_deadline; /* lets a restarted sleep end when the first would have */
    struct usage usage, children_usage;
    struct interval_timer timers[3]; /* ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF */
    enum doom doom;
    bool debugged;
    int debugger_stop; /* a signal to show GDB, which the program never sees */
    uint32_t allocation_countdown;
    struct inode *proc_directory;

    /* These are large, so fork copies only what is in use. */
    struct signal_state signals;
    struct descriptor_table descriptors;
    struct history history;
};

extern struct list all_processes;
extern struct process *current;
extern struct process *first_process; /* when it ends, the machine does */

#define for_each_process(each)                                            \
    for (struct process * (each) = process_after(&all_processes); (each); \
         (each) = process_after(&(each)->link))

static inline struct process *process_after(const struct list *link)
{
    return link->next == &all_processes ? NULL : CONTAINER_OF(link->next, struct process, link);
}

/* An orphan belongs to init, even where the kernel plays that part. */
static inline int process_parent_pid(const struct process *process)
{
    return process->parent ? process->parent->pid : process->pid == INIT_PID ? 0 : INIT_PID;
}

/* Says whether PROCESS has a signal to act on, and so should not sleep. */
static inline bool signal_is_waiting(const struct process *process)
{
    return process->signals.pending & ~process->signals.blocked || process->debugger_stop;
}

/* process.c */

/* A process like MODEL that owns nothing yet, and is not listed; or NULL. */
struct process *process_create(const struct process *model);

/* Gives PROCESS a pid, and lets it run. It starts by returning to its trap frame. */
void process_admit(struct process *process);
void process_free(struct process *process);

unsigned process_count(void);
struct process *process_find(int pid);
struct process *process_in_group(int group);

/* What PROCESS has used up to this moment. */
struct usage process_usage(const struct process *process);

/* Copies the memory limits of PROCESS into SPACE. */
void process_apply_limits(const struct process *process, struct address_space *space);
void process_doom(struct process *process, enum doom doom);

/* first_process.c */
_Noreturn void first_process_start(void);

/* exit.c */
_Noreturn void process_exit(int status);
void process_tell_parent(struct process *process, int status, int code, int value);

/* Gives up the current process's address space, and takes NEXT, which may be NULL. */
void process_change_space(struct address_space *next);

/* out_of_memory.c: ends a process to free frames. False if that is the current one. */
bool out_of_memory(void);

/* schedule.c */

extern bool time_slice_is_over;

/* Runs other processes until the current one is runnable and its turn has come. */
void yield(void);
void schedule_tick(void);

/* What a process does first when it has been switched to. */
void schedule_arrive(void);

/* Sleeps until wake_all(CHANNEL), for 0; until DEADLINE, for -ETIMEDOUT; or until a signal comes,
 * for -ERESTARTSYS. After 0, the caller looks again at what it was waiting for. */
int sleep_on(const void *channel, nanoseconds_t deadline);

/* Sleeps through every signal but SIGKILL; false after that one. */
bool sleep_deeply_on(const void *channel);

/* Wakes those who sleep on CHANNEL, and those who sleep on ANY_CHANNEL, as poll does. */
void wake_all(const void *channel);
#define ANY_CHANNEL ((const void *)&all_processes)

/* For long work in the kernel: lets interrupts and other processes in. True if a signal waits. */
bool take_a_break(void);

nanoseconds_t process_cpu_time(const struct process *process);
