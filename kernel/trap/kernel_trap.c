/* Traps that do not come from a program in ring 3. An interrupt is normal while the kernel waits.
 * An exception is a bug in the kernel. */
#include "kernel/cpu/x86.h"
#include "kernel/devices/interrupts.h"
#include "kernel/lifecycle/lifecycle.h"
#include "kernel/trap/handlers.h"
#include "lib/events.h"
#include "lib/string.h"

#define EFLAGS_VIRTUAL_8086 0x20000

/* QEMU lets a program's iret enter virtual 8086 mode, which a real CPU would not. The frame is
 * then four words longer, and there is nothing sensible to return to. */
static _Noreturn void end_8086_program(const struct trap_frame *frame)
{
    struct signal_info info = kernel_signal(SIGSEGV);
    current_thread->signals.last_trap =
        (struct trap_record){SIGSEGV, VECTOR_PROTECTION, 0, frame->eip, 0};
    if (frame->vector >= VECTOR_FIRST_IRQ && frame->vector != VECTOR_SYSCALL)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    memmove(current_thread->frame, frame, sizeof *frame);
    trap_frame_sanitise(current_thread->frame);
    event_signal_kills(&info);
    process_exit(SIGSEGV);
}

static bool is_in_stack_guard(vaddr_t address)
{
    vaddr_t bottom = (vaddr_t)current_thread->kernel_stack;
    return bottom && address < bottom && address >= bottom - PAGE_SIZE;
}

static _Noreturn void panic_for_page_fault(const struct trap_frame *frame, vaddr_t address)
{
    bool is_write = frame->error_code & PAGE_FAULT_WAS_WRITE;
    const char *verb = address == frame->eip ? "jumped" : is_write ? "wrote" : "read";
    const char *pointer = "a pointer to no mapped page";
    const struct address_space *space = current_process ? current_process->space : NULL;

    if (address < USER_START)
        pointer = "a null pointer";
    else if (CHECKED && address - JUNK * 0x01010101u < PAGE_SIZE)
        pointer = "a pointer from memory that is free or was never set";
    else if (address < KERNEL_BASE && space && region_containing(space, address))
        pointer = "a program's pointer, without copy_to_user or copy_from_user";
    panic("the kernel %s through %s (address 0x%08x, eip 0x%08x)", verb, pointer, address,
          frame->eip);
}

static const char *exception_in_words(unsigned vector)
{
    switch (vector) {
    case VECTOR_DIVIDE:
        return "a division by zero, or a quotient that does not fit";
    case VECTOR_NMI: /* the host sends one to a kernel that does not answer */
        return "a non-maskable interrupt";
    case VECTOR_INVALID_OPCODE:
        return "an invalid instruction";
    case VECTOR_DOUBLE_FAULT:
        return "a double fault";
    case VECTOR_PROTECTION:
        return "a general protection fault";
    default:
        return "see table 6-1 of the Intel SDM, volume 3A";
    }
}

static _Noreturn void panic_for_exception(const struct trap_frame *frame)
{
    vaddr_t address = READ_REGISTER(cr2);
    bool is_double = frame->vector == VECTOR_DOUBLE_FAULT;
    if (is_double && current_process) /* the task switch has hidden the program from a debugger */
        space_activate(current_process->space);

    if ((is_double || frame->vector == VECTOR_PAGE_FAULT) && is_in_stack_guard(address))
        panic("the kernel stack overflowed: it holds %u KB (eip 0x%08x)",
              KERNEL_STACK_PAGES * PAGE_SIZE / KB, frame->eip);
    if (frame->vector == VECTOR_PAGE_FAULT)
        panic_for_page_fault(frame, address);
    panic("exception %u at eip 0x%08x: %s", frame->vector, frame->eip,
          exception_in_words(frame->vector));
}

void kernel_trap(struct trap_frame *frame)
{
    if (frame->eflags & EFLAGS_VIRTUAL_8086)
        end_8086_program(frame);
    if (frame->vector >= VECTOR_FIRST_IRQ)
        irq_handle(frame->vector - VECTOR_FIRST_IRQ);
    else if (frame->vector != VECTOR_DEBUG) /* `mov ss` delays a program's single step into here */
        panic_for_exception(frame);
}
