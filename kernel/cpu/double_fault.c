/* A double fault means that the CPU could not even start to handle an exception. The usual reason
 * is a full kernel stack, with no room left for a trap frame. A task gate makes the CPU switch to
 * another stack first (Intel SDM 3A, 6.12.2). Without one, the machine would reset in silence. */
#include "kernel/cpu/segments.h"
#include "kernel/cpu/trap.h"
#include "kernel/cpu/x86.h"
#include "mm/page_table.h"

static struct {
    char for_the_handler[8 * KB];
    struct trap_frame frame;
} stack;

/* Makes the trap frame that the CPU could not push, from the registers that it saved on leaving the
 * old task. Then the fault is handled like any other trap. */
static void enter_double_fault(void)
{
    const struct task_state *old = &task_state;
    stack.frame = (struct trap_frame){old->edi,
                                      old->esi,
                                      old->ebp,
                                      0,
                                      old->ebx,
                                      old->edx,
                                      old->ecx,
                                      old->eax,
                                      .vector = VECTOR_DOUBLE_FAULT,
                                      .eip = old->eip,
                                      .cs = old->cs,
                                      .eflags = old->eflags,
                                      .esp = old->esp};
    __asm__ volatile("mov %0, %%esp; mov %1, %%ebp; jmp trap_call"
                     :
                     : "a"(&stack.frame), "d"(old->ebp)
                     : "memory");
}

uint16_t double_fault_task_create(void)
{
    static struct task_state task;
    task = (struct task_state){
        .cr3 = kernel_to_physical(kernel_directory),
        .eip = (uint32_t)enter_double_fault,
        .eflags = EFLAGS_ALWAYS_SET,
        .esp = (uint32_t)&stack.frame,
        .cs = KERNEL_CODE,
        .ss = KERNEL_DATA,
        .ds = KERNEL_DATA,
        .es = KERNEL_DATA,
    };
    gdt[DOUBLE_FAULT_TASK / 8] =
        segment_descriptor((uint32_t)&task, sizeof task - 1, SEGMENT_TASK_STATE);
    return DOUBLE_FAULT_TASK;
}
