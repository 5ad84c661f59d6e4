/* Instructions, flags, segments and stacks that no sane program uses. */
#include "tests/hostile/hostile.h"

#include <asm/ldt.h>
#include <sched.h>

#define KILLED_BY(number) ((128 + (number)) << 8)

static void run_code(const void *code, size_t size)
{
    memcpy(memset(map_at(0, 1, RW | PROT_EXEC), 0xC3, PAGE), code, size);
    ((void (*)(void))ARENA)();
}

CASE(privileged_instructions)
{
    static const char *const instructions[] = {
        "\xF4" /* hlt */,
        "\xFA" /* cli */,
        "\xFB" /* sti */,
        "\xE4\x60" /* in */,
        "\xE6\x64" /* out */,
        "\x0F\x06" /* clts */,
        "\x0F\x30" /* wrmsr */,
        "\x0F\x32" /* rdmsr */,
        "\x0F\x34" /* sysenter */,
        "\x0F\x35" /* sysexit */,
        "\x0F\x05" /* syscall */,
        "\x0F\xAA" /* rsm */,
        "\x0F\x22\xC0" /* to cr0 */,
        "\x0F\x22\xD8" /* to cr3 */,
        "\x0F\x23\xF8" /* to dr7 */,
        "\x0F\x01\x14\x24" /* lgdt */,
        "\x0F\x01\x1C\x24" /* lidt */,
        "\x0F\x01\xF0" /* lmsw */,
        "\x0F\x01\x3C\x24" /* invlpg */,
    };
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        int status = SACRIFICE(run_code(instructions[i], strlen(instructions[i])));
        CHECK(status == SIGSEGV || status == SIGILL);
    }
    /* invd and wbinvd. QEMU has no cache to empty, and some versions let them do nothing. */
    for (char opcode = 0x08; opcode <= 0x09; opcode++) {
        int status = SACRIFICE(run_code((char[]){0x0F, opcode}, 2));
        CHECK(status == SIGSEGV || status == 0);
    }
}

CASE(every_interrupt)
{
    exit_on_faults();
    for (int vector = 0; vector < 256; vector++) {
        const unsigned char code[] = {0xB8, SYS_getpid, 0, 0, 0, 0xCD, vector};
        int expected = vector == 0x80 ? 0 : KILLED_BY(vector == 3 ? SIGTRAP : SIGSEGV);
        CHECK(SACRIFICE(run_code(code, sizeof code)) == expected);
    }
}

CASE(random_instructions)
{
    exit_on_faults();
    for (int seed = 0; seed < 600; seed++) {
        unsigned char code[24];
        random_seed(seed);
        for (size_t i = 0; i < sizeof code; i++)
            code[i] = i == 0 && seed % 3 == 0 ? 0x0F : random_word();
        SACRIFICE(run_code(code, sizeof code));
    }
}

static void return_to_self(uint32_t flags, uint32_t code_segment)
{
    ASM("push %0; push %1; push $1f; iret; 1: int $0x80; pushl $2; popf"
        :
        : "r"(flags), "r"(code_segment), "a"(SYS_sched_yield));
}

CASE(every_flag)
{
    exit_on_faults();
    for (int bit = 0; bit < 32; bit++) {
        SACRIFICE(ASM("push %0; popf; int $0x80; incb 0x50000000; iret"
                      :
                      : "r"(1u << bit), "a"(SYS_sched_yield)));
        SACRIFICE(return_to_self(1u << bit, 0x73));
    }
    CHECK(SACRIFICE(return_to_self(0x3000, 0x73), ASM("cli")) == KILLED_BY(SIGSEGV));
    /* With interrupts really off, this child would keep the processor for ever. */
    CHECK(SACRIFICE(ASM("pushl $0; popf; 1: jmp 1b")) == SIGKILL);
    SACRIFICE(ASM("mov %%ss, %%ecx; pushl $0x100; popf; mov %%ecx, %%ss; int $0x80"
                  :
                  : "a"(SYS_getpid)
                  : "ecx"));
}

#define LOAD_AND_TRAP(name, selector) \
    SACRIFICE(ASM("mov %0, %%" name "; int $0x80; ud2" : : "r"(selector), "a"(SYS_sched_yield)))

CASE(every_selector)
{
    exit_on_faults();
    for (uint32_t selector = 3; selector < 0x98; selector += selector % 2 ? 1 : 3) {
        LOAD_AND_TRAP("ds", selector);
        LOAD_AND_TRAP("es", selector);
        LOAD_AND_TRAP("fs", selector);
        LOAD_AND_TRAP("gs", selector);
        LOAD_AND_TRAP("ss", selector);
        SACRIFICE(return_to_self(2, selector));
        SACRIFICE(ASM("push %0; push $0; lcall *(%%esp)" : : "r"(selector)));
    }
}

/* Changes a thread-local segment while the registers hold it. */
#define REPLACE_LOADED(name)                                           \
    ASM("mov %1, %%" name "; int $0x80; mov %2, %%eax; int $0x80; ud2" \
        :                                                              \
        : "a"(SYS_set_thread_area), "r"(7 * 8 + 3), "i"(SYS_sched_yield), "b"(odd))

CASE(segments_change_underfoot)
{
    exit_on_faults();
    struct user_desc flat = {7, 0, 0xFFFFF, .seg_32bit = 1, .limit_in_pages = 1};
    CHECK(syscall(SYS_set_thread_area, &flat) == 0);
    for (uint32_t bits = 0; bits < 64; bits++) {
        random_seed(bits);
        const uint32_t odd[] = {7, bits % 3 ? 0 : awkward_word(), bits % 5 ? 0 : -1, bits};
        SACRIFICE(REPLACE_LOADED("ds"));
        SACRIFICE(REPLACE_LOADED("fs"));
        SACRIFICE(REPLACE_LOADED("ss"));
    }
}

static void do_nothing(int number)
{
    (void)number;
}

CASE(virtual_8086_mode)
{
    for (uint32_t segment = 0x1000; segment < 0x1004; segment++)
        CHECK(WIFSIGNALED(SACRIFICE(ASM("push $0x20202; push %0; push $0; iret"
                                        :
                                        : "r"(segment)))));
}

CASE(no_stack)
{
    const uint32_t places[] = {0, 1, 0x08049000, 0xC0000000, 0xC0000004, 0xC0101000, 0xFFFFFFFF};
    const int calls[] = {SYS_getpid, SYS_fork, SYS_sigreturn, SYS_rt_sigreturn, SYS_pause};
    signal(SIGALRM, do_nothing);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (size_t j = 0; j < COUNT_OF(calls); j++) {
            int status =
                SACRIFICE(ualarm(500, 0), ASM("mov %0, %%esp; mov %0, %%ebp; int $0x80; ud2"
                                              :
                                              : "b"(places[i]), "a"(calls[j])));
            CHECK(WIFSIGNALED(status));
        }
    }
}

static void spoil_frame(int number, siginfo_t *info, void *context)
{
    ucontext_t *user = context;
    (void)number, (void)info;
    for (int count = 1 + random_below(3); count--;) {
        uint32_t *words = random_below(3) ? (uint32_t *)user : (uint32_t *)user->uc_mcontext.fpregs;
        uint32_t index = random_below(words == (uint32_t *)user ? 29 : 40);
        if (&words[index] != (uint32_t *)&user->uc_mcontext.fpregs || count == 0)
            words[index] = awkward_word();
    }
}

CASE(spoilt_signal_frames)
{
    exit_on_faults();
    handle(SIGUSR2, spoil_frame, 0);
    for (int seed = 0; seed < 1500; seed++) {
        int status = SACRIFICE(random_seed(seed), raise(SIGUSR2), sched_yield(), ASM("fwait; cli"));
        CHECK(status != 0); /* no frame has won the right to cli */
    }
}

CASE(forged_signal_frames)
{
    uint32_t *frame = (uint32_t *)map_at(0, 2, RW);
    exit_on_faults();
    for (int seed = 0; seed < 300; seed++) {
        random_seed(seed);
        for (int i = 0; i < 200; i++)
            frame[i] = awkward_word();
        SACRIFICE(ASM("mov %0, %%esp; int $0x80"
                      :
                      : "r"(frame + 2), "a"(seed % 2 ? SYS_sigreturn : SYS_rt_sigreturn)));
    }
}

CASE(wild_handlers_and_stacks)
{
    for (int seed = 0; seed < 100; seed++) {
        random_seed(seed);
        const uint32_t action[] = {awkward_word(), random_word(), awkward_word(), 0, 0};
        const uint32_t stack[] = {awkward_word(), 0, awkward_word()};
        SACRIFICE(syscall(SYS_sigaltstack, stack, NULL),
                  syscall(SYS_rt_sigaction, SIGSEGV, action, NULL, 8), peek(NULL));
    }
}
