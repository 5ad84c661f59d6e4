/* What the stub's files share. The protocol is appendix E of GDB's manual. */
#pragma once

#include "kernel/cpu/trap.h"
#include "kernel/process/signal.h"
#include "lib/format.h"
#include "mm/layout.h"

#define PACKET_SIZE (16 * KB)

/* packet.c */

/* True, once, for each packet that has arrived. *PACKET is good until the reply is sent. */
bool packet_take(const char **packet);
void packet_put_back(void);
void packet_stop_acknowledging(void);

struct sink *reply_begin(void);
void reply_end(void);
void reply(const char *format, ...) PRINTF_LIKE(1);

/* Reads a hexadecimal number, and the separator after it. */
uint32_t take_number(const char **text);

/* Reads up to CAPACITY bytes given as pairs of digits, and returns how many. */
size_t take_bytes(const char **text, void *bytes, size_t capacity);

/* A sink that passes each byte to the reply as two digits. */
extern struct sink reply_in_hex;

/* stops.c */

enum stop_reason {
    NO_REASON,
    AT_BREAKPOINT,
    AT_WATCHPOINT, /* the detail is its address */
    BEFORE_CALL,   /* the system call's number */
    AFTER_CALL,    /* the same */
    AFTER_FORK,    /* the child's pid */
    AFTER_EXEC
};

/* The process that GDB is talking to or has resumed. Any other that it debugs is held. */
extern struct process *debuggee;
extern struct signal_info stop_signal;

bool is_debugged(const struct process *process);

/* Keeps the current thread from running while GDB turns from one process to another, has stopped
 * another thread of this process, or has resumed only another. True if it had to wait. */
bool wait_while_held(void);
bool stop_is_due(void);
void pass_stop_on(void);

/* The one thread of the debuggee that may run; or NULL, if they all may. */
extern struct thread *only_thread;

/* Has THREAD take SIGNAL, which GDB has seen already. */
void deliver_later(struct thread *thread, int signal);
void end_examination(void);

/* Each takes effect when the process next leaves the kernel. */
void attach(struct process *process);
void stop_for(enum stop_reason reason, uint32_t detail);
void interrupt_debuggee(void);

/* run_control.c */

/* ACTIONS are those of vCont. Returns the signal for the current thread. */
int resume(const char *actions);
void cancel_step(void);

/* threads.c */

/* The thread whose registers GDB reads and writes. It belongs to the current process. */
extern struct thread *selected_thread;

/* Reads pPID.TID. NULL if that stands for all threads, or for none of a debugged process. */
struct thread *take_thread(const char **text);

/* calls.c */
bool call_is_held_back(struct trap_frame *frame);
void call_report_return(void);
void call_forget(void);

/* signals.c: GDB has signal numbers of its own. */
int signal_to_gdb(int signal);
int signal_from_gdb(int number);

/* breakpoints.c. These act on the current process. Its breakpoints are in memory only while it
 * runs, so GDB never sees them. */

bool breakpoint_set(vaddr_t address, bool wanted);
bool breakpoint_is_at(vaddr_t address);
void breakpoints_plant(void);
void breakpoints_lift(void);

bool watchpoint_set(vaddr_t address, uint32_t size, bool on_read_too, bool wanted);
void watchpoints_enable(void);

/* The address whose watchpoint has just been hit, or 0. */
vaddr_t watchpoint_take_hit(void);
void breakpoints_forget_all(void);

/* Each of these answers PACKET and gives true, or gives false if it is not for them. */
bool answer_about_state(const char *packet);   /* state.c: registers and memory */
bool answer_query(const char *packet);         /* queries.c */
bool answer_about_threads(const char *packet); /* threads.c */
bool answer_about_files(const char *packet);   /* files.c */
bool answer_about_calls(const char *packet);   /* calls.c */

/* Sends SIZE BYTES as the protocol's binary data. */
void reply_binary(const void *bytes, size_t size);
