/* glibc keeps no frame pointers, so a walk along ebp would lose the caller of strdup. This uses the
 * unwinder that C++ exceptions use, which reads the tables in .eh_frame. */
#include "call_stack.h"

#include <stdbool.h>
#include <unwind.h>

/* Not while the C library starts up, nor while the unwinder itself allocates. */
static volatile bool may_unwind;

struct capture {
    struct call_stack *stack;
    int depth;
};

static _Unwind_Reason_Code call_stack_note(struct _Unwind_Context *frame, void *argument)
{
    struct capture *capture = argument;
    if (capture->depth >= 0)
        capture->stack->address[capture->depth] = _Unwind_GetIP(frame);
    return ++capture->depth < CALL_STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Out of line, so that the first frame is always this function's, and can be left out. */
__attribute__((noinline)) void call_stack_capture(struct call_stack *stack)
{
    *stack = (struct call_stack){0};
    if (!may_unwind)
        return;
    may_unwind = false;
    /* A static program registers its tables after start-up, and withdraws them at the end. */
    if (_Unwind_FindEnclosingFunction(__builtin_return_address(0)))
        _Unwind_Backtrace(call_stack_note, &(struct capture){stack, -1});
    may_unwind = true;
}

__attribute__((constructor(101))) static void call_stack_enable(void)
{
    may_unwind = true;
}

/* The unwinder holds its lock while it allocates, so its first use has to be ours. */
__attribute__((constructor)) static void call_stack_prepare(void)
{
    call_stack_capture(&(struct call_stack){0});
}
