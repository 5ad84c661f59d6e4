/* Ends the program at its first mistake. It needs no C library, which assembly may lack. */
#include <asm/signal.h>
#include <asm/unistd.h>

#include "lib/check/check.h"

PER_THREAD struct mistake mistake;
PER_THREAD const struct frame *entry_frame;

/* What the kernel and the host read. */
struct mistake first_mistake;

static int call_kernel(int number, uint32_t first, uint32_t second)
{
    __asm__ volatile("int $0x80"
                     : "+a"(number)
                     : "b"(first), "c"(second), "d"(0), "S"(MISTAKE_SIGN), "D"(&first_mistake)
                     : "memory");
    return number;
}

void stop_as_noted(enum mistake_kind kind, const char *cause, const char *deed)
{
    static bool is_stopping;
    uint32_t all_signals = ~0u, only_abort = 1u << (SIGABRT - 1);
    call_kernel(__NR_sigprocmask, SIG_BLOCK, (uint32_t)&all_signals);
    while (__atomic_exchange_n(&is_stopping, true, __ATOMIC_ACQUIRE))
        call_kernel(__NR_pause, 0, 0); /* another thread was first */

    mistake.kind = kind;
    mistake.cause = (uint32_t)cause;
    mistake.deed = (uint32_t)deed;
    first_mistake = mistake;
    call_kernel(__NR_signal, SIGABRT, (uint32_t)SIG_DFL); /* the program may have a handler */
    call_kernel(__NR_sigprocmask, SIG_UNBLOCK, (uint32_t)&only_abort);
    for (;;)
        call_kernel(__NR_tkill, call_kernel(__NR_gettid, 0, 0), SIGABRT);
}

void stop(enum mistake_kind kind, const char *cause, const char *deed)
{
    mistake.pc = entry_frame->return_address - 1;
    mistake.esp = (uint32_t)(entry_frame + 1);
    mistake.ebp = (uint32_t)entry_frame->saved_ebp;
    stop_as_noted(kind, cause, deed);
}
