#include "kernel/syscall/syscall.h"

#include <asm/unistd.h>
#include <linux/errno.h>

#include "lib/events.h"

/* In the C calling convention the caller pops the arguments, so a handler may take fewer. */
typedef long handler(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);

/* calls.h has a line CALL(name, ...) for each call. It is read twice: to declare each sys_name, and
 * to put it into the table at Linux's number __NR_name. In a macro, ## joins two words into one. */
#define CALL(name, signature) handler sys_##name;
#include "kernel/syscall/calls.h"
#undef CALL

static handler *const handlers[SYSCALL_NUMBERS] = {
#define CALL(name, signature) [__NR_##name] = sys_##name,
#include "kernel/syscall/calls.h"
};

void syscall_handle(struct trap_frame *frame)
{
    uint32_t number = frame->syscall_number;
    long result = -ENOSYS;
    if (number < SYSCALL_NUMBERS && handlers[number])
        result = handlers[number](frame->ebx, frame->ecx, frame->edx, frame->esi, frame->edi,
                                  frame->ebp);
    if (result == -ENOSYS)
        event_call_is_missing(frame);
    frame->eax = result;
}
