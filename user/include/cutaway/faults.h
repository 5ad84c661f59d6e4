/* Tries a statement that may fault, says what happened, and continues. */
#pragma once

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#include "lesson.h"

#define FAULT_WAS_WRITE 2 /* a bit of the CPU's page-fault error code */

static struct {
    sigjmp_buf escape;
    unsigned address;
    bool writing, mapped;
} last_fault;

static inline void note_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    const struct sigcontext *cpu = (struct sigcontext *)&((ucontext_t *)context)->uc_mcontext;
    last_fault.address = ADDRESS(info->si_addr);
    last_fault.writing = cpu->err & FAULT_WAS_WRITE;
    last_fault.mapped = info->si_code == SEGV_ACCERR;
    siglongjmp(last_fault.escape, 1);
}

/* The handler gets a stack of its own: the program's may be full, or be what is being shown. */
static inline void handle_aside(int number, void (*handler)(int, siginfo_t *, void *))
{
    static char spare[32 * KB];
    stack_t stack = {spare, 0, sizeof spare};
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    require(sigaltstack(&stack, NULL) == 0 && sigaction(number, &action, NULL) == 0, "sigaction");
}

static inline void report_attempt(const char *statement, bool faulted)
{
    signal(SIGSEGV, SIG_DFL);
    printf("  %-29s ", statement);
    if (faulted)
        printf("SIGSEGV: %s at 0x%08x, %s\n", last_fault.writing ? "write" : "read",
               last_fault.address, last_fault.mapped ? "not allowed" : "not your memory");
    else
        printf("works\n");
}

#define ATTEMPT(statement)                          \
    do {                                            \
        handle_aside(SIGSEGV, note_fault);          \
        if (sigsetjmp(last_fault.escape, 1) == 0) { \
            statement;                              \
            report_attempt(#statement, false);      \
        } else {                                    \
            report_attempt(#statement, true);       \
        }                                           \
    } while (0)
