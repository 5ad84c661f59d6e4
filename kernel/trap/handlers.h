/* The handlers that trap() chooses between. */
#pragma once

#include "kernel/process/process.h"

/* Gives the page that faulted a frame, or sends the program a signal (page_fault.c). */
void page_fault(struct trap_frame *frame);

/* Sends the program Linux's signal for any other exception (exception.c). */
void exception_handle(struct trap_frame *frame);

/* Sends the program signal NUMBER for the exception in FRAME. CODE and ADDRESS give the details. */
void exception_raise(const struct trap_frame *frame, int number, int code, vaddr_t address);

/* Handles a trap that does not come from a program in ring 3 (kernel_trap.c). */
void kernel_trap(struct trap_frame *frame);

/* Acts on the current thread's signals, on its way back to FRAME. It may never return
 * (signal_delivery.c). */
void signal_deliver(struct trap_frame *frame);

/* Makes FRAME enter ACTION's handler, which returns with MASK. False if the stack is unusable
 * (signal_frame.c). */
bool signal_frame_push(struct trap_frame *frame, const struct signal_action *action,
                       const struct signal_info *info, signal_set mask);
