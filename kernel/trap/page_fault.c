/* The CPU raises a page fault when the page tables do not allow an access. It puts the address in
 * cr2, and the kind of access in the error code (Intel SDM 3A, 4.7). */
#include "kernel/cpu/x86.h"
#include "kernel/process/swapping.h"
#include "kernel/trap/handlers.h"
#include "lib/events.h"

void page_fault(struct trap_frame *frame)
{
    vaddr_t address = READ_REGISTER(cr2);
    enum access access = frame->error_code & PAGE_FAULT_WAS_WRITE ? ACCESS_WRITE : ACCESS_READ;
    if (address >= KERNEL_BASE)
        frame->error_code |= PAGE_FAULT_WAS_PRESENT; /* hide which kernel pages exist */
    current_process->usage.page_faults++;
    if (swap_is_on)
        swapping_note_fault(frame, address);

    event_fault_begins(address, access == ACCESS_WRITE);
    enum fault_outcome outcome = fault_resolve(current_process->space, address, access);
    event_fault_ends(outcome);

    switch (outcome) {
    case FAULT_RESOLVED:
        break; /* the instruction runs again, and the program never knows */
    case FAULT_UNMAPPED:
        exception_raise(frame, SIGSEGV, SEGV_MAPERR, address);
        break;
    case FAULT_FORBIDDEN:
        exception_raise(frame, SIGSEGV, SEGV_ACCERR, address);
        break;
    case FAULT_PAST_END:
        exception_raise(frame, SIGBUS, BUS_ADRERR, address);
        break;
    case FAULT_NO_MEMORY:
        out_of_memory(); /* some process is killed; if it is another, this one tries again */
        break;
    }
}
