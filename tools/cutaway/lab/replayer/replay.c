/* replay TRACE: performs a trace that the host has checked and packed, and prints one line:
 *
 *     valid PEAK-LIVE-BYTES PEAK-HELD-BYTES INSTRUCTIONS
 *     invalid OPERATION MESSAGE
 *     looping                            (the host then stops the program where it is)
 *
 * If the program ends without a verdict, the host reads replay_progress with GDB. Whatever the
 * allocator prints goes to standard error. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replayer.h"

/* The machine's clock counts an instruction as a nanosecond. One call that is still under way two
 * checks after it was first seen has taken 200 million, or has slept for as long. */
#define MICROSECONDS_BETWEEN_CHECKS 102000
#define CHECKS_ALLOWED 2

struct operation {
    uint32_t kind, id, size;
};

struct trace {
    uint32_t ids, count;
    struct operation operations[];
};

/* In memory that is shared with the watcher. */
volatile struct {
    unsigned begun; /* the number of operations */
    bool is_in_allocator;
} * replay_progress;

static int verdict_file;
static uint64_t instructions;

void reject(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dprintf(verdict_file, "invalid %u ", replay_progress->begun);
    vdprintf(verdict_file, format, arguments);
    _exit(0);
}

/* A process of its own, since an allocator could block a signal, or be woken by one. */
static _Noreturn void watch_for_loops(void)
{
    for (unsigned seen = 0, checks = 0; checks < CHECKS_ALLOWED; seen = replay_progress->begun) {
        usleep(MICROSECONDS_BETWEEN_CHECKS);
        bool is_stuck = replay_progress->is_in_allocator && seen == replay_progress->begun;
        checks = is_stuck ? checks + 1 : 0;
    }
    _exit(write(verdict_file, "looping", 7) < 0);
}

/* Counts CALL's instructions, and the kernel's on its behalf. */
#define COUNTED(call)                                 \
    do {                                              \
        replay_progress->is_in_allocator = true;      \
        uint64_t before = instruction_count();        \
        call;                                         \
        instructions += instruction_count() - before; \
        replay_progress->is_in_allocator = false;     \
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

int main(int count, char **words)
{
    replay_progress->is_in_allocator = false;
    int file = count == 2 ? open(words[1], O_RDONLY) : -1;
    const struct trace *trace =
        __real_mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (trace == MAP_FAILED)
        return 2;
    model_open(trace->ids);

    ledger_instructions = 0;
    while (replay_progress->begun < trace->count) {
        const struct operation *operation = &trace->operations[replay_progress->begun++];
        perform(operation->kind, operation->id, operation->size);
    }
    replay_progress->begun++;
    model_close();
    dprintf(verdict_file, "valid %zu %zu %llu", model_peak, ledger_peak,
            instructions - ledger_instructions);
    _exit(0);
}

/* This runs before any constructor of the allocator's, which may print, or buy memory. */
__attribute__((constructor(101))) static void prepare(void)
{
    verdict_file = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    replay_progress = __real_mmap(NULL, sizeof *replay_progress, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    replay_progress->is_in_allocator = true; /* its constructors come next */

    /* Start at a tick of the clock, so that later ticks fall in the same places on every run. */
    usleep(1);
    if (fork() == 0)
        watch_for_loops();
    ledger_open();
}
