/* What reports say of the threads of the current process: where each came from, where its stack is,
 * and what it waits for. */
#pragma once

#include "kernel/process/process.h"

/* threads.c */

#define CREATORS_STACK 960 /* enough to unwind from clone, through std::thread, to its caller */

/* A thread that runs on the stack that exec made has none. */
struct thread_origin {
    unsigned number;  /* in the order of creation; the first thread of a process is 1 */
    unsigned creator; /* its number; 0 if that thread was in another process */
    vaddr_t stack_top;
    vaddr_t eip, esp, ebp; /* the creator's, in clone */
    uint32_t stack_size;
    char stack[CREATORS_STACK];
};

/* END is where the first frame begins. Without a guard page, only the part in use is known. */
struct thread_stack {
    vaddr_t start, end;
    bool has_guard;
};

void threads_note_process(const struct process *process);
void threads_note_creation(const struct thread *thread);
void threads_note_exec(void);
void threads_forget_current(void);

/* Says whether the current process has, or has had, more than its first thread. */
bool threads_are_in_use(void);

/* NULL also if memory was short. */
const struct thread_origin *thread_origin(const struct thread *thread);
unsigned thread_number(const struct thread *thread);

/* All zeros if THREAD has no origin. */
struct thread_stack thread_stack(const struct thread *thread);

/* Says whether only the C library's code that starts a thread has frames above ESP. */
bool threads_begin_above(vaddr_t esp);

/* deadlock.c */

/* The futex that THREAD waits on with no timeout, or 0. */
vaddr_t thread_awaited_futex(const struct thread *thread);

/* Says whether every thread of the current process waits, and nothing could wake one. */
bool deadlock_has_happened(void);

/* The current thread is about to wait, or to end. If a deadlock follows, these end the process. */
void deadlock_check_before_wait(void);
void deadlock_check_before_end(void);
