#include "kernel/cpu/trap.h"

#include "kernel/cpu/x86.h"
#include "kernel/devices/interrupts.h"
#include "kernel/explain/explain.h"
#include "kernel/gdb/gdb.h"
#include "kernel/process/process.h"
#include "kernel/syscall/syscall.h"
#include "lib/string.h"

/* Interrupt gates turn interrupts off on the way in (Intel SDM 3A, 6.11). */
#define GATE_FOR_CPU 0x8E00
#define GATE_FOR_PROGRAMS 0xEE00 /* `int n` on any other gate is a protection fault */

extern const uint32_t trap_stubs[VECTOR_FIRST_IRQ + IRQ_COUNT];
void trap_syscall(void);

static struct {
    uint16_t entry_low, selector, flags, entry_high;
} idt[256];

static void set_gate(unsigned vector, uint32_t entry, uint16_t flags)
{
    idt[vector].entry_low = entry;
    idt[vector].entry_high = entry >> 16;
    idt[vector].selector = KERNEL_CODE;
    idt[vector].flags = flags;
}

void trap_init(void)
{
    for (unsigned vector = 0; vector < COUNT_OF(trap_stubs); vector++) {
        bool has_instruction = vector == VECTOR_BREAKPOINT || vector == VECTOR_OVERFLOW;
        set_gate(vector, trap_stubs[vector], has_instruction ? GATE_FOR_PROGRAMS : GATE_FOR_CPU);
    }
    set_gate(VECTOR_SYSCALL, (uint32_t)trap_syscall, GATE_FOR_PROGRAMS);

    struct table_pointer pointer = {sizeof idt - 1, idt};
    __asm__ volatile("lidt %0" : : "m"(pointer) : "memory");
}

static void trap_from_kernel(struct trap_frame *frame)
{
    if (frame->vector >= VECTOR_FIRST_IRQ)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    else if (frame->vector == VECTOR_PAGE_FAULT)
        panic("page fault on 0x%08x at eip 0x%08x", READ_REGISTER(cr2), frame->eip);
    else if (frame->vector != VECTOR_DEBUG) /* `mov ss` delays a program's single step into here */
        panic("exception %u at eip 0x%08x", frame->vector, frame->eip);
}

static void trap_from_program(struct trap_frame *frame)
{
    if (frame->vector == VECTOR_SYSCALL)
        syscall_handle(frame);
    else if (frame->vector >= VECTOR_FIRST_IRQ)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    else
        exception_handle(frame);
}

/* QEMU lets a program's iret enter virtual 8086 mode, which a real CPU would not. The frame is
 * then four words longer, and there is nothing sensible to return to. */
__attribute__((cold, noinline)) static _Noreturn void
trap_from_8086_mode(const struct trap_frame *frame)
{
    struct signal_info info = kernel_signal(SIGSEGV);
    current->signals.last_trap = (struct trap_record){SIGSEGV, VECTOR_PROTECTION, 0, frame->eip, 0};
    if (frame->vector >= VECTOR_FIRST_IRQ && frame->vector != VECTOR_SYSCALL)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    memmove(current->frame, frame, sizeof *frame);
    trap_frame_sanitise(current->frame);
    explain_death(&info);
    process_exit(SIGSEGV);
}

/* Called by trap_entry.asm. */
void trap(struct trap_frame *frame)
{
    if (frame->eflags & EFLAGS_VIRTUAL_8086)
        trap_from_8086_mode(frame);
    if (!trap_is_from_user(frame)) {
        trap_from_kernel(frame);
        return;
    }
    if (!current->debugged || !gdb_claims_trap(frame))
        trap_from_program(frame);
    trap_prepare_return(frame);
}

void trap_prepare_return(struct trap_frame *frame)
{
    if (time_slice_is_over)
        yield();
    if (current->debugged)
        gdb_after_trap(frame);
    if (current->signals.need_attention)
        signal_deliver(frame);
    if (gdb_is_attached)
        gdb_before_return(frame);
}

static void sanitise_selector(uint32_t *selector)
{
    *selector = segment_is_loadable(*selector, false) ? (uint16_t)*selector : 0;
}

void trap_frame_sanitise(struct trap_frame *frame)
{
    sanitise_selector(&frame->ds);
    sanitise_selector(&frame->es);
    sanitise_selector(&frame->fs);
    sanitise_selector(&frame->gs);
    frame->ss = segment_is_loadable(frame->ss, true) ? (uint16_t)frame->ss : USER_DATA;
    frame->cs = USER_CODE;
    frame->eflags = (frame->eflags & EFLAGS_USER_CHANGEABLE) | EFLAGS_INTERRUPTS | 2;
}
