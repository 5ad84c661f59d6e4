#include "kernel/syscall/syscall.h"

#include <asm/unistd.h>
#include <linux/errno.h>

#include "kernel/boot_options.h"
#include "kernel/host/link.h"
#include "kernel/log.h"

#define CALL(name, signature) \
    long sys_##name(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
#include "kernel/syscall/calls.h"
#undef CALL

const struct syscall syscalls[SYSCALL_NUMBERS] = {
#define CALL(name, signature) [__NR_##name] = {sys_##name, signature},
#include "kernel/syscall/calls.h"
#undef CALL
};

static bool was_missed[SYSCALL_NUMBERS];

/* The Makefile lists these names from Linux's headers. */
const char *syscall_name(uint32_t number)
{
    static const char *const names[SYSCALL_NUMBERS] = {
#include "syscall_names.h"
    };
    static char numbered[24];
    format_text(numbered, sizeof numbered, "syscall_%u", number);
    return number < SYSCALL_NUMBERS && names[number] ? names[number] : numbered;
}

const char *errno_name(int error)
{
    static const char *const names[] = {
#include "errno_names.h"
    };
    return (size_t)error < COUNT_OF(names) && names[error] ? names[error] : "(to be restarted)";
}

/* glibc and BusyBox try these first, and manage without. */
static bool is_optional(uint32_t number)
{
    return number == __NR_rseq || number == __NR_clone3 || number == __NR_sendfile64 ||
           number == __NR_copy_file_range || number == __NR_close_range || number == __NR_execveat;
}

void syscall_report_missing(void)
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

static inline long dispatch(const struct trap_frame *frame)
{
    uint32_t number = frame->syscall_number;
    if (number >= SYSCALL_NUMBERS)
        return -ENOSYS;
    const struct syscall *call = &syscalls[number];
    long result = call->handler ? call->handler(frame->ebx, frame->ecx, frame->edx, frame->esi,
                                                frame->edi, frame->ebp)
                                : -ENOSYS;
    if (result == -ENOSYS && frame->vector == VECTOR_SYSCALL)
        was_missed[number] = true;
    return result;
}

void syscall_handle(struct trap_frame *frame)
{
    frame->eax = boot_options.syscalls ? syscall_trace(frame, dispatch) : dispatch(frame);
}
