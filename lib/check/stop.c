/* Ends the program at its first mistake. It needs no C library, which assembly may lack. */
#include <asm/signal.h>
#include <asm/unistd.h>

#include "lib/check/check.h"

struct mistake mistake;
const struct frame *entry_frame;

static int call_kernel(int number, uint32_t first, uint32_t second)
{
    __asm__ volatile("int $0x80"
                     : "+a"(number)
                     : "b"(first), "c"(second), "d"(0), "S"(MISTAKE_SIGN), "D"(&mistake)
                     : "memory");
    return number;
}

void stop_as_noted(enum mistake_kind kind, const char *cause, const char *deed)
{
    mistake.kind = kind;
    mistake.cause = (uint32_t)cause;
    mistake.deed = (uint32_t)deed;
    /* The program may have a handler for the signal, or have blocked it. */
    uint32_t only_abort = 1u << (SIGABRT - 1);
    call_kernel(__NR_signal, SIGABRT, (uint32_t)SIG_DFL);
    call_kernel(__NR_sigprocmask, SIG_UNBLOCK, (uint32_t)&only_abort);
    for (;;)
        call_kernel(__NR_kill, call_kernel(__NR_getpid, 0, 0), SIGABRT);
}

void stop(enum mistake_kind kind, const char *cause, const char *deed)
{
    mistake.pc = entry_frame->return_address - 1;
    mistake.esp = (uint32_t)(entry_frame + 1);
    mistake.ebp = (uint32_t)entry_frame->saved_ebp;
    stop_as_noted(kind, cause, deed);
}
