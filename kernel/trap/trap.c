/* Every trap arrives here from trap_entry.asm, and leaves from here. */
#include "kernel/devices/interrupts.h"
#include "kernel/syscall/syscall.h"
#include "kernel/trap/handlers.h"
#include "lib/events.h"

/* Passes a trap from a program to its handler. */
static void dispatch(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_SYSCALL)
        syscall_handle(frame);
    else if (frame->vector == VECTOR_PAGE_FAULT)
        page_fault(frame);
    else if (frame->vector >= VECTOR_FIRST_IRQ)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    else
        exception_handle(frame);
}

void trap(struct trap_frame *frame)
{
    /* A program's trap puts its frame at the top of the thread's empty kernel stack. */
    if (frame != current_thread->frame) {
        kernel_trap(frame);
        return;
    }
    if (!event_trap_begins(frame))
        dispatch(frame);
    event_trap_ends(frame);
    trap_finish(frame);
}

void trap_finish(struct trap_frame *frame)
{
    if (time_slice_is_over)
        yield();
    if (current_thread->signals.need_attention)
        signal_deliver(frame);
    event_program_resumes(frame);
}
