/* A thread is what runs: a set of registers, with a kernel stack to trap to. Each belongs to a
 * process, and shares the memory and the files with the other threads of that process. */
#pragma once

#include "kernel/cpu/fpu.h"
#include "kernel/cpu/user_segments.h"
#include "kernel/devices/clock.h"
#include "kernel/process/signal.h"
#include "lib/list.h"

#define KERNEL_STACK_PAGES 5

enum thread_state {
    RUNNABLE, /* running, or ready to run */
    SLEEPING, /* waiting for something (sleep.h) */
    STOPPED,  /* by a signal such as SIGSTOP */
    ENDED,
};

struct thread {
    struct list link, sibling; /* among all_threads, and among the threads of its process */
    struct list turn;          /* in the run_queue, while it waits for the CPU */
    struct process *process;
    int tid;       /* that of a process's first thread is also the process's pid */
    unsigned slot; /* below THREAD_LIMIT, and no other thread has the same one now */
    char name[16];
    enum thread_state state;
    void (*start)(void); /* if not NULL, the thread calls it before it first enters its program */

    void *kernel_stack;       /* its lowest address */
    struct trap_frame *frame; /* the program's registers, at the top of the kernel stack */
    uint32_t saved_esp;       /* the kernel's stack pointer, while another thread runs */
    struct fpu_state fpu;     /* the floating-point registers, likewise */
    struct tls_segments tls;  /* where its thread-local variables are */

    const void *channel;                /* what it sleeps on */
    nanoseconds_t wake_at;              /* and until when */
    nanoseconds_t interrupted_deadline; /* lets a restarted sleep end when the first would have */
    nanoseconds_t cpu_time;             /* up to the start of its current turn */
    struct thread_signals signals;
    vaddr_t tid_to_clear, robust_list; /* what others are told when it ends (futex.h) */
};

extern struct list all_threads, run_queue;
extern struct thread *current_thread;

#define for_each_thread(each) LIST_FOR_EACH (each, &all_threads, struct thread, link)

/* thread.c */

/* A thread for PROCESS, or NULL. Once it has been woken, it will begin by returning to its trap
 * frame, which the caller fills in. */
struct thread *thread_create(struct process *process);

/* Frees a THREAD that is not running. */
void thread_free(struct thread *thread);

/* schedule.c */

extern bool time_slice_is_over;

/* Leaves the boot code for ever, and runs the FIRST thread. */
_Noreturn void schedule_start(struct thread *first);

/* Runs other threads until the current one is runnable and its turn has come again. */
void yield(void);

/* Makes THREAD runnable, if it is not. It waits for its turn behind all the others. */
void thread_wake(struct thread *thread);

/* What a thread does first whenever it has been switched to. */
void schedule_arrive(void);

/* The CPU time that THREAD has used, up to this moment. */
nanoseconds_t thread_cpu_time(const struct thread *thread);
