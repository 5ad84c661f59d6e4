/* The CPU's exceptions as signals, and the registers that a handler sees and leaves. */
#include "tests/linux/case.h"

#include <fenv.h>
#include <sys/time.h>

#define DIRECTION_FLAG 0x400
#define TRAP_FLAG 0x100

static void describe(int number, siginfo_t *info, void *context)
{
    const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    const greg_t *registers = machine->gregs;
    say("SIG%s, code %d, at %p: trap %d, error %#x, eip %#x, cr2 %#lx", sigabbrev_np(number),
        info->si_code, info->si_addr, registers[REG_TRAPNO], registers[REG_ERR], registers[REG_EIP],
        registers[REG_TRAPNO] == 14 ? machine->cr2 : 0);
    _exit(0);
}

static void describe_traps(void)
{
    const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        handle(numbers[i], describe, 0);
}

#define TRY(code) (say("%s", code), status_of(SPAWN(ASM(code ::: "eax", "ecx", "edx"))))

CASE(page_faults)
{
    describe_traps();
    IN_CHILD(peek(NULL));
    IN_CHILD(poke((void *)4, 1));
    IN_CHILD(((void (*)(void))UNMAPPED)());
    IN_CHILD(peek(KERNEL + MB));
    IN_CHILD(poke(KERNEL, 1));
    IN_CHILD(peek((void *)-1));
    IN_CHILD(peek(map_at(0, 1, PROT_NONE)));
    IN_CHILD(poke(map_at(0, 1, PROT_READ), 1));
    IN_CHILD(peek(map_at(0, 1, PROT_READ)), poke(ARENA, 1));
    IN_CHILD(poke(map_at(0, 1, RW), 1), mprotect(ARENA, PAGE, PROT_NONE), peek(ARENA));
    IN_CHILD(*(volatile int *)(map_at(0, 1, RW) + PAGE - 2) = 1);
    IN_CHILD(peek(mmap(ARENA, PAGE, RW, MAP_SHARED, make_file("file", 0), 0)));
}

CASE(instructions)
{
    describe_traps();
    TRY("xor %%ecx, %%ecx; div %%ecx");
    TRY("mov $0x80000000, %%eax; cdq; mov $-1, %%ecx; idiv %%ecx");
    TRY("ud2");
    TRY("int3");
    TRY(".byte 0xCD, 3");
    TRY("mov $0x7FFFFFFF, %%eax; inc %%eax; into");
    TRY("push $1; push $0; mov $5, %%eax; bound %%eax, (%%esp)");
    TRY("pushf; orl $0x100, (%%esp); popf; nop; nop");
    TRY("hlt");
    TRY("cli");
    TRY("in $0x60, %%al");
    TRY("mov %%cr3, %%eax");
    TRY("rdmsr");
    TRY("int $0x21");
    TRY("int $14");
    TRY("mov $0x68, %%eax; mov %%eax, %%ds");
    TRY("xor %%eax, %%eax; mov %%eax, %%ss");
    TRY("ljmp $0x60, $0");
    TRY("pushf; orl $0x4000, (%%esp); popf; mov $20, %%eax; int $0x80");
    TRY("mov $9999, %%eax; int $0x80; add $38, %%eax; jz 1f; ud2; 1:");
}

CASE(floating_point_exceptions)
{
    static volatile double zero = 0, huge = 1e308, tiny = 1e-308, result;
    describe_traps();
    IN_CHILD(result = 1 / zero, say("%f", result));
    IN_CHILD(feenableexcept(FE_DIVBYZERO), result = 1 / zero, ASM("fwait"));
    IN_CHILD(feenableexcept(FE_INVALID), result = zero / zero, ASM("fwait"));
    IN_CHILD(feenableexcept(FE_OVERFLOW), result = huge * huge, ASM("fwait"));
    IN_CHILD(feenableexcept(FE_UNDERFLOW), result = tiny * tiny, ASM("fwait"));
}

CASE(blocked_or_ignored_faults_kill)
{
    IN_CHILD(describe_traps(), set_blocked(SIGSEGV, true), peek(NULL));
    IN_CHILD(signal(SIGILL, SIG_IGN), __builtin_trap());
    IN_CHILD(signal(SIGSEGV, SIG_IGN), raise(SIGSEGV));
}

static volatile int repairs;

static void repair(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    repairs++;
    CHECK(mprotect((void *)((uintptr_t)info->si_addr & -PAGE), PAGE, RW) == 0);
}

CASE(repair_and_go_on)
{
    handle(SIGSEGV, repair, 0);
    memset(map_at(0, 50, PROT_NONE) + 1, 7, 50 * PAGE - 1);
    CHECK(repairs == 50 && peek(ARENA) == 0 && peek(ARENA + 50 * PAGE - 1) == 7);
}

static void edit_registers(int number, siginfo_t *info, void *context)
{
    ucontext_t *user = context;
    greg_t *registers = user->uc_mcontext.gregs;
    uint32_t flags = __builtin_ia32_readeflags_u32();
    (void)number;
    say("eax %x, edx %x, cs %x, ss %x, ds %x, gs %x", registers[REG_EAX], registers[REG_EDX],
        registers[REG_CS], registers[REG_SS], registers[REG_DS], registers[REG_GS]);
    say("direction was %d and is %d", !!(registers[REG_EFL] & DIRECTION_FLAG),
        !!(flags & DIRECTION_FLAG));
    say("frame %p, info %p, context %p, fpu %p, flags %lx", __builtin_frame_address(0), info,
        context, user->uc_mcontext.fpregs, user->uc_flags);
    registers[REG_EIP] += 2;
    registers[REG_EAX] = -512; /* what a kernel might take for a call to restart */
    sigaddset(&user->uc_sigmask, SIGINT);
}

CASE(handler_edits_registers)
{
    int eax = 0x11, edx = 0x22;
    sigset_t set;
    handle(SIGILL, edit_registers, 0);
    ASM("std; ud2; pushf; pop %%edx; cld" : "+a"(eax), "+d"(edx));
    CHECK(eax == -512 && edx & DIRECTION_FLAG);
    CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0 && sigismember(&set, SIGINT));
}

static void plain_handler(int number)
{
    const struct sigcontext *context = (void *)((char *)__builtin_frame_address(0) + 12);
    say("signal %d, frame %p, eip %#lx", number, __builtin_frame_address(0), context->eip);
}

CASE(frame_without_siginfo)
{
    signal(SIGUSR1, plain_handler);
    set_blocked(40, true);
    raise(SIGUSR1);
    raise(40);
}

static volatile int steps;

static void count_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    if (++steps == 10)
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

CASE(single_stepping)
{
    handle(SIGTRAP, count_step, 0);
    ASM("pushf; orl $0x100, (%esp); popf; .rept 20; nop; .endr");
    CHECK(steps == 10);
}

static volatile int ticks;

__attribute__((target("sse2"))) static void spoil_fpu(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    CHECK(fegetround() == FE_TONEAREST);
    fesetround(FE_DOWNWARD);
    ASM("fldpi; fldpi; pcmpeqd %%xmm3, %%xmm3" ::: "xmm3");
    ticks++;
}

/* Keeps VALUE in an x87 and an SSE register until twenty timer signals have come and gone. */
__attribute__((target("sse2"))) static void hold_in_fpu(int value, int rounding)
{
    int from_x87, from_sse;
    handle(SIGALRM, spoil_fpu, 0);
    fesetround(rounding);
    ualarm(5000, 5000);
    ASM("fildl %2; movd %2, %%xmm3; 1: cmpl $20, %3; jl 1b; fistpl %0; movd %%xmm3, %1"
        : "=m"(from_x87), "=m"(from_sse)
        : "m"(value), "m"(ticks)
        : "xmm3");
    ualarm(0, 0);
    CHECK(from_x87 == value && from_sse == value && fegetround() == rounding);
}

CASE(fpu_survives_handlers_and_other_processes)
{
    fesetround(FE_UPWARD);
    pid_t child = SPAWN(CHECK(fegetround() == FE_UPWARD), hold_in_fpu(111, FE_TOWARDZERO));
    hold_in_fpu(222, FE_UPWARD);
    show_ending(child);
}

static void edit_fpu(int number, siginfo_t *info, void *context)
{
    struct _libc_fpstate *fpu = ((ucontext_t *)context)->uc_mcontext.fpregs;
    (void)number, (void)info;
    say("control %lx, status %lx, tags %lx, st0 %x", fpu->cw, fpu->sw, fpu->tag,
        fpu->_st[0].exponent);
    fpu->_st[0].exponent++;
}

CASE(handler_edits_the_fpu)
{
    int value;
    handle(SIGTRAP, edit_fpu, 0);
    ASM("fld1; int3; fistpl %0" : "=m"(value));
    CHECK(value == 2);
}
