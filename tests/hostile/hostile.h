/* What the hostile cases share. They pass if the kernel outlives them and loses no frame. */
#pragma once

#include "tests/linux/case.h"

/* Runs statements in a child that may do anything, even hang, and gives its wait status. */
#define SACRIFICE(...) end_of(SPAWN(setsid(), __VA_ARGS__))

static inline int end_of(pid_t child)
{
    int status;
    for (int naps = 0; waitpid(child, &status, WNOHANG) != child; naps++) {
        if (naps == 10)
            kill(child, SIGKILL);
        usleep(1000);
    }
    kill(-child, SIGKILL);
    return status;
}

static inline void leave_quietly(int number)
{
    _exit(128 + number);
}

/* Spares the console a crash report for each of thousands of children. */
static inline void exit_on_faults(void)
{
    static char stack[16 * 1024];
    struct sigaction action = {.sa_handler = leave_quietly, .sa_flags = SA_ONSTACK};
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    for (int number = SIGILL; number <= SIGSEGV; number++)
        sigaction(number, &action, NULL);
}

/* A word that is likely to be on some edge. */
static inline uint32_t awkward_word(void)
{
    static const uint32_t edges[] = {0,          PAGE,       0x10000,    0x08048000, 0x40000000,
                                     0x50000000, 0x7FFFF000, 0x80000000, 0xBFFFF000, 0xC0000000,
                                     0xC0100000, 0xF8000000, 0xFFFFF000};
    switch (random_below(5)) {
    case 0:
        return random_word();
    case 1:
        return 1u << random_below(32);
    case 2:
        return random_below(130);
    default:
        return RANDOM_ITEM(edges) + (random_below(2) ? 0 : random_below(9) - 4);
    }
}
