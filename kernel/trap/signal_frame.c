/* A signal handler is called by forging a call on the program's own stack. Above its arguments lie
 * the interrupted registers, which sigreturn puts back. The layouts are Linux's, since handlers,
 * glibc and GDB all read them. */
#include <asm/sigcontext.h>
#include <asm/unistd.h>

#include "kernel/cpu/x86.h"
#include "kernel/process/user.h"
#include "kernel/trap/handlers.h"

#define SIGINFO_SIZE 128
#define RESERVED_HALF 0xFFFF0000

struct saved_fpu {
    struct x87_state x87;
    uint16_t status, magic;
    struct fpu_state full;
};

/* The code for a handler without a restorer to return to: [pop eax;] mov eax, NUMBER; int 0x80 */
struct __attribute__((packed)) trampoline {
    uint8_t pop_or_nop, mov_eax;
    uint32_t number;
    uint16_t int_0x80;
};

struct plain_frame {
    vaddr_t return_address;
    int number;
    struct sigcontext context;
    uint32_t mask_high;
    struct trampoline trampoline;
};

struct user_context {
    uint32_t flags, link;
    struct signal_stack stack;
    struct sigcontext context;
    signal_set mask;
};

struct info_frame { /* for SA_SIGINFO */
    vaddr_t return_address;
    int number;
    vaddr_t info_address, context_address;
    struct signal_info info;
    char rest_of_info[SIGINFO_SIZE - sizeof(struct signal_info)];
    struct user_context user;
    struct trampoline trampoline;
};

#define EACH_REGISTER(DO)                                                                          \
    DO(gs), DO(fs), DO(es), DO(ds), DO(edi), DO(esi), DO(ebp), DO(esp), DO(ebx), DO(edx), DO(ecx), \
        DO(eax), DO(eip), DO(cs), DO(eflags), DO(ss)

static void save_context(struct sigcontext *context, const struct trap_frame *frame, vaddr_t fpu,
                         signal_set mask)
{
    const struct trap_record *trap = &current_thread->signals.last_trap;
#define SAVE(name) context->name = frame->name
    EACH_REGISTER(SAVE);
    context->trapno = trap->vector;
    context->err = trap->error_code;
    context->esp_at_signal = frame->esp;
    context->fpstate = (void *)fpu;
    context->oldmask = (uint32_t)mask;
    context->cr2 = trap->vector == VECTOR_PAGE_FAULT ? trap->address : 0;
}

/* Where a frame of SIZE goes below TOP: as after a call, esp + 4 is a multiple of 16. */
static vaddr_t place_below(vaddr_t top, size_t size)
{
    return ((top - size + 4) & ~15u) - 4;
}

static vaddr_t return_address(const struct signal_action *action, vaddr_t trampoline)
{
    return action->flags & SA_RESTORER ? action->restorer : trampoline;
}

/* Linux's plain frame has unused room, where the FPU's state once went. */
static size_t frame_size(const struct signal_action *action)
{
    return action->flags & SA_SIGINFO ? sizeof(struct info_frame)
                                      : sizeof(struct plain_frame) + sizeof(struct saved_fpu);
}

/* Writes the frame AT its place; the FPU's state is at FPU. 0 or -EFAULT. */
static int write_frame(const struct trap_frame *frame, const struct signal_action *action,
                       const struct signal_info *info, signal_set mask, vaddr_t at, vaddr_t fpu)
{
    if (!(action->flags & SA_SIGINFO)) {
        struct plain_frame plain = {
            .return_address = return_address(action, at + offsetof(struct plain_frame, trampoline)),
            .number = info->number,
            .mask_high = mask >> 32,
            .trampoline = {0x58, 0xB8, __NR_sigreturn, 0x80CD},
        };
        save_context(&plain.context, frame, fpu, mask);
        return copy_to_user(at, &plain, sizeof plain);
    }
    struct signal_stack stack = current_thread->signals.alternate_stack;
    stack.flags = stack.size ? 0 : SS_DISABLE;
    struct info_frame full = {
        .return_address = return_address(action, at + offsetof(struct info_frame, trampoline)),
        .number = info->number,
        .info_address = at + offsetof(struct info_frame, info),
        .context_address = at + offsetof(struct info_frame, user),
        .info = *info,
        .user = {.stack = stack, .mask = mask},
        .trampoline = {0x90, 0xB8, __NR_rt_sigreturn, 0x80CD},
    };
    save_context(&full.user.context, frame, fpu, mask);
    return copy_to_user(at, &full, sizeof full);
}

bool signal_frame_push(struct trap_frame *frame, const struct signal_action *action,
                       const struct signal_info *info, signal_set mask)
{
    struct signal_stack alternate = signal_stack_get(frame->esp);
    bool switches = action->flags & SA_ONSTACK && alternate.flags == 0;
    vaddr_t top = switches ? alternate.base + alternate.size : frame->esp;
    vaddr_t fpu_address =
        ((top - sizeof(struct fpu_state)) & ~63u) - offsetof(struct saved_fpu, full);
    vaddr_t at = place_below(fpu_address, frame_size(action));
    if ((switches || alternate.flags == SS_ONSTACK) && !signal_stack_holds(at))
        return false;

    static struct saved_fpu fpu; /* static, so that the bytes which fxsave skips are zeros */
    fpu_export(&fpu.full, &fpu.x87);
    fpu.status = fpu.full.status;
    fpu.x87.control |= RESERVED_HALF;
    fpu.x87.status |= RESERVED_HALF;
    fpu.x87.tags |= RESERVED_HALF;
    if (copy_to_user(fpu_address, &fpu, sizeof fpu) ||
        write_frame(frame, action, info, mask, at, fpu_address)) {
        fpu_import(&fpu.full, &fpu.x87);
        return false;
    }

    bool has_info = action->flags & SA_SIGINFO;
    frame->esp = at;
    frame->eip = action->handler;
    frame->eax = info->number; /* the arguments again, for a handler compiled with regparm */
    frame->edx = has_info ? at + offsetof(struct info_frame, info) : 0;
    frame->ecx = has_info ? at + offsetof(struct info_frame, user) : 0;
    frame->ds = frame->es = frame->ss = USER_DATA;
    frame->eflags &= ~(EFLAGS_DIRECTION | EFLAGS_TRAP);
    frame->vector = VECTOR_NONE;
    return true;
}

/* The program may have written anything into CONTEXT. */
static long resume(const struct sigcontext *context, signal_set mask)
{
    struct trap_frame *frame = current_thread->frame;
    struct saved_fpu fpu;

#define RESTORE(name) frame->name = context->name
    EACH_REGISTER(RESTORE);
    frame->vector = VECTOR_NONE;
    trap_frame_sanitise(frame);
    signal_set_mask(mask);
    if (!context->fpstate)
        fpu_reset();
    else if (copy_from_user(&fpu, (vaddr_t)context->fpstate, sizeof fpu) == 0)
        fpu_import(&fpu.full, &fpu.x87);
    else
        signal_force(kernel_signal(SIGSEGV));
    if ((context->cs | 3) != USER_CODE || (context->ss | 3u) != frame->ss)
        signal_force(kernel_signal(SIGSEGV));
    return frame->eax;
}

long sys_sigreturn(void)
{
    struct plain_frame saved; /* its return address and argument have been popped */
    if (copy_from_user(&saved, current_thread->frame->esp - 8, sizeof saved) == 0)
        return resume(&saved.context, (signal_set)saved.mask_high << 32 | saved.context.oldmask);
    signal_force(kernel_signal(SIGSEGV));
    return 0;
}

long sys_rt_sigreturn(void)
{
    struct user_context saved;
    vaddr_t esp = current_thread->frame->esp;
    if (copy_from_user(&saved, esp - 4 + offsetof(struct info_frame, user), sizeof saved)) {
        signal_force(kernel_signal(SIGSEGV));
        return 0;
    }
    signal_stack_set(esp, saved.stack);
    return resume(&saved.context, saved.mask);
}
