/* Turns the CPU's exceptions into the signals that Linux sends for them. */
#include "kernel/cpu/trap.h"
#include "kernel/cpu/x86.h"
#include "kernel/process/process.h"

static void raise(const struct trap_frame *frame, int number, int code, vaddr_t address)
{
    current->signals.last_trap =
        (struct trap_record){number, frame->vector, frame->error_code, frame->eip, address};
    signal_force((struct signal_info){.number = number, .code = code, .address = address});
}

void page_fault(struct trap_frame *frame)
{
    vaddr_t address = READ_REGISTER(cr2);
    enum access access = frame->error_code & PAGE_FAULT_WAS_WRITE ? ACCESS_WRITE : ACCESS_READ;

    if (address >= KERNEL_BASE)
        frame->error_code |= PAGE_FAULT_WAS_PRESENT; /* a program may not learn our layout */
    current->usage.page_faults++;
    switch (fault_resolve(current->space, address, access)) {
    case FAULT_RESOLVED:
        break; /* the instruction runs again, and the program never knows */
    case FAULT_UNMAPPED:
        raise(frame, SIGSEGV, SEGV_MAPERR, address);
        break;
    case FAULT_FORBIDDEN:
        raise(frame, SIGSEGV, SEGV_ACCERR, address);
        break;
    case FAULT_PAST_END:
        raise(frame, SIGBUS, BUS_ADRERR, address);
        break;
    case FAULT_NO_MEMORY:
        out_of_memory();
        break;
    }
}

/* The x87 and SSE give their six exceptions the same bits (Intel SDM 1, 8.1.3 and 10.2.3). */
static int floating_point_code(unsigned vector)
{
    struct fpu_state fpu;
    fpu_save(&fpu);
    unsigned unmasked =
        vector == VECTOR_X87 ? fpu.status & ~fpu.control : fpu.mxcsr & ~(fpu.mxcsr >> 7);
    if (unmasked & 0x01)
        return FPE_FLTINV;
    if (unmasked & 0x04)
        return FPE_FLTDIV;
    if (unmasked & 0x08)
        return FPE_FLTOVF;
    return unmasked & 0x12 ? FPE_FLTUND : FPE_FLTRES;
}

void exception_handle(struct trap_frame *frame)
{
    switch (frame->vector) {
    case VECTOR_PAGE_FAULT:
        page_fault(frame);
        break;
    case VECTOR_DIVIDE:
        raise(frame, SIGFPE, FPE_INTDIV, frame->eip);
        break;
    case VECTOR_X87:
    case VECTOR_SSE:
        raise(frame, SIGFPE, floating_point_code(frame->vector), frame->eip);
        break;
    case VECTOR_DEBUG:
        raise(frame, SIGTRAP, TRAP_TRACE, frame->eip);
        break;
    case VECTOR_BREAKPOINT:
        raise(frame, SIGTRAP, SI_KERNEL, 0);
        break;
    case VECTOR_INVALID_OPCODE:
        raise(frame, SIGILL, ILL_ILLOPN, frame->eip);
        break;
    case VECTOR_SEGMENT_ABSENT:
    case VECTOR_STACK_SEGMENT:
        raise(frame, SIGBUS, SI_KERNEL, 0);
        break;
    case VECTOR_NMI:
        break; /* the machine's doing, not the program's */
    default:
        raise(frame, SIGSEGV, SI_KERNEL, 0);
    }
}
