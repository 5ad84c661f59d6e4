/* Signals: sending them (signal.c), acting on them (signal_delivery.c), and the frames that let
 * a handler run and return (signal_frame.c). */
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

struct signal_state {
    struct signal_action actions[LAST_SIGNAL + 1];
    signal_set blocked;
    struct signal_stack alternate_stack;

    /* From here on, a child of fork starts with zeros. */
    bool need_attention; /* there may be something to do before the program runs again */
    signal_set pending;
    struct signal_info queue[SIGRTMIN - 1 + REALTIME_QUEUE_LIMIT];
    unsigned queued;
    bool mask_is_temporary; /* during sigsuspend, which then puts back lasting_mask */
    signal_set lasting_mask;
    struct trap_record last_trap;
};

struct process;

static inline struct signal_info kernel_signal(int number)
{
    return (struct signal_info){.number = number, .code = SI_KERNEL};
}

/* A signal that names the current process as its sender. */
struct signal_info signal_from_current(int number, int code);

const char *signal_name(int number);

/* Queues INFO for PROCESS, and wakes it. -EAGAIN if too many real-time signals are waiting. */
int signal_send(struct process *process, struct signal_info info);
void signal_group(int group, int number);

/* Sends the current process a signal that it can handle, but neither block nor ignore. */
void signal_force(struct signal_info info);

/* Removes the most urgent of the current process's pending signals among WANTED. */
bool signal_take(signal_set wanted, struct signal_info *info);
void signal_discard(struct process *process, signal_set unwanted);

bool signal_is_ignored(const struct process *process, int number);
bool signal_is_ignored_or_blocked(const struct process *process, int number);
void signal_set_mask(signal_set blocked);

/* Reads a set that a program says has SIZE bytes; 0 or a negated errno. */
int signal_set_from_user(signal_set *set, vaddr_t address, size_t size);

/* Blocks BLOCKED until the current system call returns, or its handler does. */
void signal_set_temporary_mask(signal_set blocked);

/* Acts on the current process's signals, on its way back to FRAME. It may never return. */
void signal_deliver(struct trap_frame *frame);

/* Makes FRAME enter ACTION's handler, which returns with MASK. False if the stack is unusable. */
bool signal_frame_push(struct trap_frame *frame, const struct signal_action *action,
                       const struct signal_info *info, signal_set mask);

/* The alternate stack as sigaltstack reports it, and its change; both depend on ESP. */
struct signal_stack signal_stack_get(vaddr_t esp);
int signal_stack_set(vaddr_t esp, struct signal_stack stack);
