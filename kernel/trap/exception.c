/* Turns the CPU's exceptions into the signals that Linux sends for them. */
#include "kernel/trap/handlers.h"

void exception_raise(const struct trap_frame *frame, int number, int code, vaddr_t address)
{
    current_thread->signals.last_trap =
        (struct trap_record){number, frame->vector, frame->error_code, frame->eip, address};
    signal_force((struct signal_info){.number = number, .code = code, .address = address});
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
    case VECTOR_DIVIDE:
        exception_raise(frame, SIGFPE, FPE_INTDIV, frame->eip);
        break;
    case VECTOR_X87:
    case VECTOR_SSE:
        exception_raise(frame, SIGFPE, floating_point_code(frame->vector), frame->eip);
        break;
    case VECTOR_DEBUG:
        exception_raise(frame, SIGTRAP, TRAP_TRACE, frame->eip);
        break;
    case VECTOR_BREAKPOINT:
        exception_raise(frame, SIGTRAP, SI_KERNEL, 0);
        break;
    case VECTOR_INVALID_OPCODE:
        exception_raise(frame, SIGILL, ILL_ILLOPN, frame->eip);
        break;
    case VECTOR_SEGMENT_ABSENT:
    case VECTOR_STACK_SEGMENT:
        exception_raise(frame, SIGBUS, SI_KERNEL, 0);
        break;
    case VECTOR_NMI:
        break; /* the machine's doing, not the program's */
    default:
        exception_raise(frame, SIGSEGV, SI_KERNEL, 0);
    }
}
