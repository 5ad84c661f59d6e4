#include "kernel/gdb/stub.h"
#include "kernel/process/signal.h"

int signal_to_gdb(int signal)
{
    /* In Linux's order. GDB's numbers are BSD's, and it has none for SIGSTKFLT. */
    static const uint8_t ordinary[SIGRTMIN] = {0,  1,  2,  3,  4,  5,   6,  10, 8,  9,  30,
                                               11, 31, 13, 14, 15, 143, 20, 19, 17, 18, 21,
                                               22, 16, 24, 25, 26, 27,  28, 23, 32, 12};
    if (signal < SIGRTMIN)
        return ordinary[signal];
    return signal == SIGRTMIN ? 77 : signal == LAST_SIGNAL ? 78 : signal + 12;
}

int signal_from_gdb(int number)
{
    int signal = LAST_SIGNAL;
    while (signal > 0 && signal_to_gdb(signal) != number)
        signal--;
    return signal;
}
