/* Sorts out how a process is ending. Faults on an address go on to bad_address.c. */
#include "kernel/explain/diagnosis.h"

#include <asm/unistd.h>

#include "kernel/explain/code.h"
#include "kernel/explain/names.h"
#include "kernel/explain/threads.h"
#include "kernel/files/descriptors.h"
#include "kernel/host/streams.h"
#include "kernel/process/process.h"
#include "lib/string.h"
#include "mm/swap/swap.h"

void conclude(struct diagnosis *diagnosis, const char *cause, const char *deed, ...)
{
    va_list arguments;
    va_start(arguments, deed);
    vformat_text(diagnosis->deed, sizeof diagnosis->deed, deed, arguments);
    va_end(arguments);
    diagnosis->cause = cause;
}

void add_evidence(struct diagnosis *diagnosis, const char *format, ...)
{
    size_t used = strlen(diagnosis->evidence);
    if (used && used + 1 < sizeof diagnosis->evidence)
        diagnosis->evidence[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vformat_text(diagnosis->evidence + used, sizeof diagnosis->evidence - used, format, arguments);
    va_end(arguments);
}

bool word_is_text(uint32_t word)
{
    for (int i = 0; i < 4; i++, word >>= 8)
        if ((word & 0xFF) < ' ' || (word & 0xFF) > '~')
            return false;
    return true;
}

const char *size_in_words(uint32_t bytes)
{
    static char texts[4][16];
    static unsigned turn;
    char *text = texts[turn++ % COUNT_OF(texts)];
    uint32_t unit = bytes >= MB ? MB : KB, tenths = (bytes * 10ull + unit / 2) / unit;
    const char *name = unit == MB ? "MB" : "KB";

    if (bytes < 10 * KB)
        format_text(text, sizeof *texts, "%u byte%s", bytes, bytes == 1 ? "" : "s");
    else if (tenths % 10)
        format_text(text, sizeof *texts, "%u.%u %s", tenths / 10, tenths % 10, name);
    else
        format_text(text, sizeof *texts, "%u %s", tenths / 10, name);
    return text;
}

/* How the signal found the process: "while it was ...". */
static const char *activity(struct diagnosis *diagnosis)
{
    static char text[64];
    const struct trap_frame *frame = current_thread->frame;
    uint32_t call = frame->syscall_number;
    int error = -frame->eax;
    if (frame->vector != VECTOR_SYSCALL || (error != ERESTARTSYS && error != ERESTARTNOHAND))
        return "running";

    if (deadlock_has_happened()) {
        diagnosis->variant = "deadlock";
        return "in a deadlock";
    }
    bool reads = call == __NR_read || call == __NR_readv;
    const struct file *file = reads ? descriptor_file(frame->ebx) : NULL;
    bool wants_input = file && (S_ISCHR(file->inode->mode) || streams_own(file));
    diagnosis->variant = wants_input ? "input" : "waiting";
    if (wants_input)
        return "waiting for input";
    if (call == __NR_wait4 || call == __NR_waitpid || call == __NR_waitid)
        return "waiting for a child process";
    format_text(text, sizeof text, "waiting in the system call %s", syscall_name(call));
    return text;
}

static void diagnose_out_of_memory(struct diagnosis *diagnosis)
{
    conclude(diagnosis, "out-of-memory", "was running when the machine ran out of memory");
    if (swap_is_on && swap_slots_free == 0)
        add_evidence(diagnosis, "The swap disk of %s was full, so no page could give up its frame.",
                     size_in_words(swap_disk->pages * PAGE_SIZE));
    else
        add_evidence(diagnosis, "All %s of page frames were in use.",
                     size_in_words(frames_total * PAGE_SIZE));
    add_evidence(diagnosis, "This process held the most memory. malloc and mmap only promise "
                            "memory: a frame is needed when a page is first touched.");
}

static bool is_from_itself(const struct signal_info *info)
{
    return info->code <= 0 && info->sender == current_process->pid;
}

static void diagnose_sent_signal(struct diagnosis *diagnosis, const struct signal_info *info)
{
    const char *name = signal_name(info->number);
    bool by_itself = is_from_itself(info);

    if (by_itself && info->number == SIGABRT && diagnose_mistake(diagnosis))
        return;
    if (by_itself && info->number == SIGABRT)
        conclude(diagnosis, "abort", "aborted the program");
    else if (by_itself)
        conclude(diagnosis, "killed", "sent %s to its own process", name);
    else if (info->number == SIGPIPE && info->code == SI_KERNEL)
        conclude(diagnosis, "killed", "wrote to a pipe that nobody reads any more");
    else
        conclude(diagnosis, "killed", "was %s when %s came", activity(diagnosis), name);
    if (!by_itself && info->code <= 0)
        add_evidence(diagnosis, "Process %d sent it.", info->sender);
}

static void diagnose_division(struct diagnosis *diagnosis)
{
    /* The same trap means a quotient that does not fit, which needs a very large dividend. */
    const struct trap_frame *frame = current_thread->frame;
    bool is_small = frame->edx == 0 || (frame->edx == UINT32_MAX && frame->eax > 0x80000000);
    conclude(diagnosis, "divide-error",
             is_small ? "divided by zero" : "made an impossible division");
    add_evidence(diagnosis, is_small ? "The CPU stops a program that computes / or %% on integers "
                                       "with a divisor of 0."
                                     : "Either the divisor is 0, or the quotient does not fit in "
                                       "32 bits, as in INT_MIN / -1.");
}

static void diagnose_instruction(struct diagnosis *diagnosis, int signal)
{
    const uint16_t ud2 = 0x0B0F, syscall = 0x050F;
    vaddr_t pc = diagnosis->pc;
    if (signal == SIGILL && (uint16_t)peek_word(pc) == ud2) {
        conclude(diagnosis, "illegal-instruction", "reached a trap instruction, ud2");
        add_evidence(diagnosis, "gcc puts one at __builtin_trap(), and where it has proved that "
                                "the program's behaviour is undefined.");
    } else if (signal == SIGILL && (uint16_t)peek_word(pc) == syscall) {
        conclude(diagnosis, "illegal-instruction", "ran syscall, which is x86-64 assembly");
        add_evidence(diagnosis, "This machine is a 32-bit i386. A system call here is int 0x80, "
                                "with other numbers, and its arguments in ebx, ecx and edx.");
    } else if (signal == SIGILL) {
        conclude(diagnosis, "illegal-instruction", "ran bytes that are no instruction of this CPU");
    } else if (code_is_privileged(pc)) {
        conclude(diagnosis, "privileged-instruction",
                 "ran an instruction that is for kernels only");
        add_evidence(diagnosis,
                     "A program runs in user mode (ring 3), where hlt, cli, in, out, control "
                     "registers and every int but 0x80, 3 and 4 are forbidden.");
    } else {
        conclude(diagnosis, "illegal-instruction", "ran an instruction that the CPU refused");
        add_evidence(diagnosis, "The usual reasons are an SSE operand whose address is not a "
                                "multiple of 16, and a bad segment register.");
    }
}

static void diagnose_exception(struct diagnosis *diagnosis, const struct signal_info *info)
{
    const struct trap_record *trap = &current_thread->signals.last_trap;
    if (trap->vector == VECTOR_PAGE_FAULT) {
        diagnosis->address = trap->address;
        diagnosis->access = trap->error_code & PAGE_FAULT_WAS_WRITE ? "write" : "read";
        if (!diagnose_jump(diagnosis) && !diagnose_lost_frame(diagnosis) &&
            !diagnose_stack_overflow(diagnosis))
            diagnose_access(diagnosis, info->number);
    } else if (trap->vector == VECTOR_DIVIDE) {
        diagnose_division(diagnosis);
    } else if (info->number == SIGFPE) {
        conclude(diagnosis, "divide-error", "raised a floating-point exception that was unmasked");
    } else if (info->number == SIGTRAP) {
        conclude(diagnosis, "killed", "reached a breakpoint with no debugger attached");
    } else {
        diagnose_instruction(diagnosis, info->number);
    }
    const struct region *region = region_containing(current_process->space, diagnosis->pc);
    if (region && !(region->protection & PROT_EXEC))
        add_evidence(diagnosis, "The CPU was running data as if it were code: an earlier call or "
                                "return went to a wrong address.");
    else if (code_is_past_segment(diagnosis->pc))
        add_evidence(diagnosis, "The CPU had run on past the last instruction, into whatever bytes "
                                "follow it in the page.");
}

void diagnose(struct diagnosis *diagnosis, const struct signal_info *info)
{
    const struct trap_frame *frame = current_thread->frame;
    const struct trap_record *trap = &current_thread->signals.last_trap;
    *diagnosis = (struct diagnosis){.pc = frame->eip};
    backtrace_walk(&diagnosis->backtrace, frame->eip, frame->esp, frame->ebp);

    if (current_process->kill_reason == KILL_FOR_MEMORY) {
        diagnose_out_of_memory(diagnosis);
    } else if (current_process->kill_reason == KILL_FOR_DEADLOCK && deadlock_has_happened()) {
        conclude(diagnosis, "deadlock", "waits for ever, since every thread is waiting");
        diagnosis->variant = "deadlock";
    } else if (current_process->kill_reason == KILL_FOR_TIMEOUT) {
        conclude(diagnosis, "timeout", "was %s when time ran out", activity(diagnosis));
    } else if ((info->code > 0 || is_from_itself(info)) && info->number == trap->signal &&
               frame->eip == trap->eip) {
        diagnose_exception(diagnosis, info); /* or a handler has given up, and raised it again */
    } else if (info->code == SI_KERNEL && info->number == SIGSEGV) {
        conclude(diagnosis, "killed", "could not enter or leave a signal handler");
        add_evidence(diagnosis, "The stack has no room for the handler's frame, or the registers "
                                "saved in that frame were overwritten.");
    } else {
        diagnose_sent_signal(diagnosis, info);
    }
}
