/* The alternate stack, on which a handler can run even when the usual stack is full. */
#include "kernel/process/process.h"

bool signal_stack_holds(vaddr_t esp)
{
    const struct signal_stack *stack = &current_thread->signals.alternate_stack;
    return esp > stack->base && esp - stack->base <= stack->size;
}

struct signal_stack signal_stack_get(vaddr_t esp)
{
    struct signal_stack stack = current_thread->signals.alternate_stack;
    stack.flags = !stack.size ? SS_DISABLE : signal_stack_holds(esp) ? SS_ONSTACK : 0;
    return stack;
}

int signal_stack_set(vaddr_t esp, struct signal_stack stack)
{
    if (signal_stack_holds(esp))
        return -EPERM;
    if (stack.flags != 0 && stack.flags != SS_ONSTACK && stack.flags != SS_DISABLE)
        return -EINVAL;
    if (stack.flags == SS_DISABLE)
        stack = (struct signal_stack){0};
    else if (stack.size < MINSIGSTKSZ)
        return -ENOMEM;
    current_thread->signals.alternate_stack = stack;
    return 0;
}
