/* Sleeping and waking. A channel is any address that the sleeper and the waker agree on. */
#pragma once

#include "kernel/process/thread.h"

/* Sleeps until wake_all(CHANNEL), for 0; until DEADLINE, for -ETIMEDOUT; or until a signal comes,
 * for -ERESTARTSYS. After 0, the caller looks again at what it was waiting for. */
int sleep_on(const void *channel, nanoseconds_t deadline);

/* Sleeps through every signal but SIGKILL; false after that one. */
bool sleep_unless_killed(const void *channel);

/* Sleeps whatever signals are waiting. A new signal may still wake the thread. */
void sleep_once(const void *channel, nanoseconds_t deadline);

/* Wakes those who sleep on CHANNEL, and those who sleep on ANY_CHANNEL, as poll does. */
void wake_all(const void *channel);
#define ANY_CHANNEL ((const void *)&all_threads)

/* Makes THREAD stop waiting as it would for a signal, but with no signal for its program. A system
 * call that this cuts short starts again. */
void thread_interrupt(struct thread *thread);

/* For long work in the kernel: lets interrupts and other threads in. True if a signal waits. */
bool preemption_point(void);
