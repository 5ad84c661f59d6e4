/* replay TRACE: performs a trace that the host has checked and packed, and prints one line:
 *
 *     valid PEAK-LIVE-BYTES PEAK-HELD-BYTES INSTRUCTIONS
 *     invalid OPERATION MESSAGE
 *     stopped OPERATION                  (a signal ends the program, or the allocator calls exit)
 *
 * Whatever the allocator prints goes to standard error. */
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replayer.h"

struct operation {
    uint32_t kind, id, size;
};

struct trace {
    uint32_t ids, count;
    struct operation operations[];
};

static int verdict_file;
static volatile unsigned current; /* the index of the operation under way */
static uint64_t instructions;

void reject(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dprintf(verdict_file, "invalid %u ", current);
    vdprintf(verdict_file, format, arguments);
    _exit(0);
}

static void say_stopped(void)
{
    dprintf(verdict_file, "stopped %u\n", current);
}

/* The handler is used once. On its return the fault comes again, and gets the usual report. */
static void on_signal(int number)
{
    (void)number;
    say_stopped(); /* NOLINT(bugprone-signal-handler): dprintf has a buffer of its own */
}

static void watch_for_crashes(void)
{
    static char stack[65536];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++)
        sigaction(numbers[index], &action, NULL);
    atexit(say_stopped);
}

/* Counts CALL's instructions, and the kernel's on its behalf. */
#define COUNTED(call)                                 \
    do {                                              \
        uint64_t before = instruction_count();        \
        call;                                         \
        instructions += instruction_count() - before; \
    } while (0)

static void perform(uint32_t kind, size_t id, size_t size)
{
    char *start = model_blocks[id].start;
    if (kind == 'a') {
        COUNTED(start = __real_malloc(size));
        model_allocated(id, start, size);
    } else if (kind == 'r') {
        model_will_resize(id, size);
        COUNTED(start = __real_realloc(start, size));
        model_resized(id, start, size);
    } else {
        model_will_free(id);
        COUNTED(__real_free(start));
    }
}

static void tune_glibc(void)
{
#ifdef TUNE_GLIBC
    mallopt(M_TOP_PAD, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
#endif
}

int main(int count, char **words)
{
    int file = count == 2 ? open(words[1], O_RDONLY) : -1;
    const struct trace *trace =
        mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (trace == MAP_FAILED)
        return 2;
    verdict_file = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    watch_for_crashes();
    model_open(trace->ids);
    ledger_open();
    tune_glibc();

    for (current = 0; current < trace->count; current++) {
        const struct operation *operation = &trace->operations[current];
        perform(operation->kind, operation->id, operation->size);
    }
    model_close();
    dprintf(verdict_file, "valid %zu %zu %llu\n", model_peak, ledger_peak,
            instructions - ledger_instructions);
    _exit(0);
}
