/* A panic says what went wrong, what the kernel was doing for which process, and who called whom.
 * Under the `cutaway` command, the host then adds source lines and values. */
#include "kernel/check/check.h"
#include "kernel/devices/log.h"
#include "kernel/devices/power.h"
#include "kernel/explain/names.h"

#define CALLERS_SHOWN 16

vaddr_t latest_fault_address;

/* The host reads these two with GDB. */
char panic_reason[200], panic_context[160];

/* A damaged stack may lead anywhere. */
static bool is_readable(const uint32_t *word)
{
    vaddr_t address = (vaddr_t)word;
    if (address < KERNEL_BASE || address % sizeof *word)
        return false;
    const pte_t *entry = page_entry(kernel_directory, address);
    return entry ? pte_state(*entry) == PAGE_RESIDENT : address < KHEAP_START;
}

void find_callers(const uint32_t *ebp, vaddr_t *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool has_frame = is_readable(ebp) && is_readable(ebp + 1);
        addresses[i] = has_frame ? ebp[1] : 0;
        ebp = has_frame ? (const uint32_t *)ebp[0] : NULL;
    }
}

/* Completes the sentence "The kernel was ...". */
static void describe_context(char *text, size_t size)
{
    const struct trap_frame *frame = current_thread->frame;
    char work[64] = "starting or resuming a program";
    if (!current_process) {
        format_text(text, size, frame ? "finishing the exit of a process" : "booting");
        return;
    }
    if (!current_process->descriptors)
        format_text(work, sizeof work, "cleaning up at the end");
    else if (frame->vector == VECTOR_SYSCALL)
        format_text(work, sizeof work, "in the system call %s",
                    syscall_name(frame->syscall_number));
    else if (frame->vector == VECTOR_PAGE_FAULT)
        format_text(work, sizeof work, "handling a page fault on a %s of 0x%08x",
                    frame->error_code & PAGE_FAULT_WAS_WRITE ? "write" : "read",
                    latest_fault_address);
    else if (frame->vector != VECTOR_NONE && frame->cs)
        format_text(work, sizeof work, "handling %s %u",
                    frame->vector < VECTOR_FIRST_IRQ ? "exception" : "interrupt",
                    frame->vector % VECTOR_FIRST_IRQ);
    format_text(text, size, "%s, for process %d (%s)", work, current_process->pid,
                current_process->name);
}

/* `cutaway debug --kernel` stops here, so the compiler must keep this a function of its own. */
__attribute__((noinline)) _Noreturn void panic_announce(void)
{
    vaddr_t callers[CALLERS_SHOWN];
    find_callers(__builtin_frame_address(0), callers, CALLERS_SHOWN);
    log_line("panic: %s", panic_reason);
    log_line("backtrace, for `addr2line -fpe build/kernel%s.elf`:", CHECKED ? "-checked" : "");
    for (size_t i = 1; i < CALLERS_SHOWN && callers[i]; i++)
        log_line("  0x%08x", callers[i]);
    log_line("the kernel was %s", panic_context);
    stop_machine(VERDICT_PANIC, panic_reason);
}

void panic(const char *format, ...)
{
    if (*panic_reason)
        power_off(); /* a panic while printing one */
    va_list arguments;
    va_start(arguments, format);
    vformat_text(panic_reason, sizeof panic_reason, format, arguments);
    va_end(arguments);
    describe_context(panic_context, sizeof panic_context);
    panic_announce();
}
