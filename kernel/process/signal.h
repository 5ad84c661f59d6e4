/* Sending and blocking signals. kernel/trap/signal_delivery.c acts on them. */
#pragma once

#include <linux/signal.h>

#include "kernel/cpu/trap.h"
#include "mm/layout.h"

#define LAST_SIGNAL 64
#define REALTIME_QUEUE_LIMIT 32

/* Never seen by programs: a sleep was cut short by a signal, and its call may start again. */
#define ERESTARTSYS 512    /* unless a handler without SA_RESTART runs */
#define ERESTARTNOHAND 514 /* unless any handler runs */

typedef uint64_t signal_set;

#define SIGNAL_BIT(number) ((signal_set)1 << ((number)-1))
#define UNBLOCKABLE (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))
#define STOP_SIGNALS \
    (SIGNAL_BIT(SIGSTOP) | SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) | SIGNAL_BIT(SIGTTOU))

#define HANDLER_DEFAULT 0
#define HANDLER_IGNORE 1

/* The start of Linux's siginfo_t; the rest of its 128 bytes are zeros. */
struct signal_info {
    int number, error, code;
    union {
        vaddr_t address; /* of a fault */
        int sender;      /* or the child that SIGCHLD is about */
    };
    int sender_uid;
    int value; /* of sigqueue, or the child's status */
};

/* As rt_sigaction passes it. */
struct signal_action {
    vaddr_t handler;
    uint32_t flags;
    vaddr_t restorer;
    signal_set mask;
};

struct signal_stack {
    vaddr_t base;
    uint32_t flags, size;
};

struct trap_record {
    int signal; /* 0 if there has been no exception */
    uint32_t vector, error_code;
    vaddr_t eip, address;
};

/* Signals that have been sent and not yet taken, the oldest first. */
struct signal_queue {
    unsigned count;
    struct signal_info items[SIGRTMIN - 1 + REALTIME_QUEUE_LIMIT];
};

struct process_signals {
    struct signal_action actions[LAST_SIGNAL + 1];
    bool is_stopped;
    signal_set pending;        /* the numbers that are in the queue */
    struct signal_queue queue; /* for whichever thread takes them first */
};

struct thread_signals {
    bool need_attention; /* there may be something to do before the program runs again */
    bool is_interrupted; /* by thread_interrupt */
    bool must_end;       /* another thread is ending the process, or replacing its program */
    signal_set blocked;
    signal_set awaited;     /* by sigwait, which takes them even though they are blocked */
    bool mask_is_temporary; /* during sigsuspend, which then puts back lasting_mask */
    signal_set lasting_mask;
    struct signal_stack alternate_stack;
    struct trap_record last_trap;
    signal_set pending;
    struct signal_queue queue; /* for this thread alone */
};

/* Why the kernel itself has sent SIGKILL, or for a deadlock SIGABRT. */
enum kill_reason {
    KILL_NONE,
    KILL_FOR_TIMEOUT,
    KILL_FOR_MEMORY,
    KILL_FOR_DEADLOCK
};

struct process;
struct thread;

static inline struct signal_info kernel_signal(int number)
{
    return (struct signal_info){.number = number, .code = SI_KERNEL};
}

/* A signal that names the current process as its sender. */
struct signal_info signal_from_current(int number, int code);

const char *signal_name(int number);

/* Queues INFO for PROCESS or for one THREAD, and wakes a thread that can take it. -EAGAIN if too
 * many real-time signals are waiting. */
int signal_send(struct process *process, struct signal_info info);
int signal_send_to_thread(struct thread *thread, struct signal_info info);
void signal_group(int group, int number);
void process_kill(struct process *process, enum kill_reason reason);

/* Says whether the current thread has a signal to act on, and so should not sleep. */
bool signal_is_waiting(void);

/* Says whether the current thread is to end as soon as it has left its system call. */
bool thread_is_killed(void);

/* Makes THREAD look at its signals before it next runs its program, and wakes it if it sleeps. */
void thread_alert(struct thread *thread);

/* Finds other threads for the pending signals of the current process that are among LEFT. */
void signal_pass_on(signal_set left);

/* Lets the threads of PROCESS run again, if a signal has stopped them. */
void process_continue(struct process *process);

/* Sends the current thread a signal that it can handle, but neither block nor ignore. */
void signal_force(struct signal_info info);

/* Removes the most urgent of the current thread's and process's pending signals among WANTED. */
bool signal_take(signal_set wanted, struct signal_info *info);
void signal_discard(struct process *process, signal_set unwanted);

bool signal_is_ignored(const struct process *process, int number);
bool signal_is_ignored_or_blocked(int number); /* by the current thread */
void signal_set_mask(signal_set blocked);

/* Reads a set that a program says has SIZE bytes; 0 or a negated errno. */
int signal_set_from_user(signal_set *set, vaddr_t address, size_t size);

/* Blocks BLOCKED until the current system call returns, or its handler does. */
void signal_set_temporary_mask(signal_set blocked);

/* Forgets the handlers, which go with the old program. What was ignored stays ignored. */
void signal_reset_for_exec(void);

/* signal_queue.c. Each keeps *PENDING equal to the numbers in QUEUE. */
int signal_queue_add(struct signal_queue *queue, signal_set *pending,
                     const struct signal_info *info);
bool signal_queue_take(struct signal_queue *queue, signal_set *pending, signal_set wanted,
                       struct signal_info *info);

/* signal_stack.c. What sigaltstack reports and allows depends on whether ESP is on that stack. */
bool signal_stack_holds(vaddr_t esp);
struct signal_stack signal_stack_get(vaddr_t esp);
int signal_stack_set(vaddr_t esp, struct signal_stack stack);
