/* A program that fails may have needed a system call that Cutaway lacks. */
#include <asm/unistd.h>

#include "kernel/devices/log.h"
#include "kernel/explain/explain.h"
#include "kernel/explain/names.h"
#include "kernel/host/link.h"
#include "kernel/syscall/syscall.h"

static bool was_missed[SYSCALL_NUMBERS];

void missing_calls_note(const struct trap_frame *frame)
{
    if (frame->vector == VECTOR_SYSCALL && frame->syscall_number < SYSCALL_NUMBERS)
        was_missed[frame->syscall_number] = true;
}

/* glibc and BusyBox try these first, and manage without. */
static bool is_optional(uint32_t number)
{
    return number == __NR_rseq || number == __NR_clone3 || number == __NR_sendfile64 ||
           number == __NR_copy_file_range || number == __NR_close_range || number == __NR_execveat;
}

void missing_calls_report(void)
{
    for (uint32_t number = 0; number < SYSCALL_NUMBERS; number++) {
        if (!was_missed[number] || is_optional(number))
            continue;
        const char *name = number == __NR_clone ? "clone (for a thread)" : syscall_name(number);
        log_line("the program asked for %s, which Cutaway lacks", name);
        if (link_is_up) {
            print(link_begin(MESSAGE_MISSING_CALL), "%s\n", name);
            link_end();
        }
    }
}
