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

const char *missing_calls_next(uint32_t *number)
{
    while (*number < SYSCALL_NUMBERS) {
        uint32_t call = (*number)++;
        if (was_missed[call] && !is_optional(call))
            return call == __NR_clone ? "clone (with such flags)" : syscall_name(call);
    }
    return NULL;
}

void missing_calls_report(void)
{
    const char *name;
    for (uint32_t number = 0; (name = missing_calls_next(&number));) {
        log_line("the program asked for %s, which Cutaway lacks", name);
        if (link_is_up) {
            print(link_begin(MESSAGE_MISSING_CALL), "%s\n", name);
            link_end();
        }
    }
}
